<script lang="ts">
  import type { AttentionItem } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { dialogs } from "./dialogs.svelte";

  let { item }: { item: AttentionItem } = $props();
</script>

{#if moment.live && item.kind === "lapsed"}
  <button onclick={() => (dialogs.workOf = item.peer)}>Hand over</button>
{/if}
