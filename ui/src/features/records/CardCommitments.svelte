<!-- @component What a peer owes to others, and what they owe to it. -->
<script lang="ts">
  import { PeerLink, Seq, Text } from "$kit";
  import type { Card } from "$lib/features";
  import { number } from "$lib/format";

  let { peer }: { peer: Card } = $props();
</script>

{#each peer.commitments as { seq, text, by, to } (seq)}
  <p class="row small">
    <span class="grow clip">
      {#if by.id === peer.id}
        <span class="muted">Owes</span> <PeerLink peer={to} />:
      {:else}
        <span class="muted">Owed by</span> <PeerLink peer={by} />:
      {/if}
      <Text value={text} />
    </span>
    <Seq {seq} />
  </p>
{/each}
{#if peer.commitmentsOmitted}
  <p class="muted small">And {number(peer.commitmentsOmitted)} more commitments.</p>
{/if}
