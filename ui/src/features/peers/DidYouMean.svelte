<!-- @component Links to the peers that come close to one that was not found. -->
<script lang="ts">
  import { PeerLink } from "$kit";
  import type { Failure } from "$lib/api";

  let { failure }: { failure: Failure | undefined } = $props();

  const suggestions = $derived(failure?.details?.suggestions ?? []);
</script>

{#if suggestions.length > 0}
  <p>
    Did you mean
    {#each suggestions as peer, index (peer.id)}{index > 0 ? " or " : ""}<PeerLink {peer} />{/each}?
  </p>
{/if}
