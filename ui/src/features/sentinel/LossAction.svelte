<script lang="ts">
  import type { AttentionItem } from "$lib/features";
  import { filtered } from "$lib/router.svelte";

  let { item }: { item: AttentionItem } = $props();
</script>

{#if item.kind === "loss"}
  <a class="button" href={filtered("review", { peer: item.peer.id })}>See self-audit</a>
{/if}
