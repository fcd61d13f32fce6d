<script lang="ts">
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { dialogs } from "./dialogs.svelte";

  let { peer }: { peer: Card } = $props();
</script>

{#if moment.live && peer.wake}
  <button onclick={() => (dialogs.workOf = peer)}>Hand over</button>
{/if}
