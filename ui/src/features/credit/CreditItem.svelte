<script lang="ts">
  import type { ReviewItem } from "$lib/features";
  import { act } from "$lib/task.svelte";

  let { item }: { item: ReviewItem } = $props();

  const suggestion = $derived({ seq: Number(item.id) });
</script>

{#if item.kind === "credit"}
  <button
    title="It then counts as this peer's commit, and no longer as its author's"
    onclick={() => act("credit.accept", suggestion, "Credited")}
  >
    Credit it
  </button>
  <button class="quiet" onclick={() => act("credit.decline", suggestion)}>Not its work</button>
{/if}
