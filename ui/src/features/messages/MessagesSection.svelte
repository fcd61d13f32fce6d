<script lang="ts">
  import { RunSection } from "$kit";
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import Messages from "./Messages.svelte";

  let { peer }: { peer: Card } = $props();
</script>

{#if moment.live}
  <RunSection title="Messages">
    <!-- So that a draft cannot go to the next peer that is shown. -->
    {#key peer.id}<Messages {peer} />{/key}
  </RunSection>
{/if}
