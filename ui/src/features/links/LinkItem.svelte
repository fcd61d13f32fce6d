<script lang="ts">
  import type { ReviewItem } from "$lib/features";
  import { act } from "$lib/task.svelte";

  let { item }: { item: ReviewItem } = $props();

  const link = (into: string) =>
    act("peer.link", { peer: item.peer.id, into }, "Linked. The peer's page can undo it.");
</script>

{#if item.kind === "link" && item.other}
  {const into = $derived(item.other.id)}
  <button title="They then share the second one's name and card" onclick={() => link(into)}>
    Link
  </button>
{/if}
