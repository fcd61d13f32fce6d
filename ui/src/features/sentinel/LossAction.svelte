<script lang="ts">
  import type { AttentionItem } from "$lib/features";

  let { item }: { item: AttentionItem } = $props();
</script>

{#if item.kind === "loss"}
  <a class="button" href="#/review?peer={item.peer.id}">See self-audit</a>
{/if}
