<script lang="ts">
  import { RunSection } from "$kit";
  import type { Card } from "$lib/features";
  import CardCommitments from "./CardCommitments.svelte";

  let { peer }: { peer: Card } = $props();
</script>

{#if peer.commitments.length}
  <RunSection title="Commitments"><CardCommitments {peer} /></RunSection>
{/if}
