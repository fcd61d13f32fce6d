<script lang="ts">
  import type { AttentionItem } from "$lib/features";
  import { href } from "$lib/router.svelte";

  let { item }: { item: AttentionItem } = $props();
</script>

{#if item.kind === "lapsed" && item.target}
  <a class="button" href={href("wakes", item.target)}>Open last run</a>
{/if}
