<script lang="ts">
  import { Pill } from "$kit";
  import type { Card } from "$lib/features";
  import { harmless } from "$lib/format";

  let { peer }: { peer: Card } = $props();
</script>

{#if peer.wake?.pack.ratified === false}
  <p>
    <Pill tone="warn" icon="alert" title="Its last run took {harmless(peer.wake.pack.id)}">
      Pack ratified: false
    </Pill>
  </p>
{/if}
