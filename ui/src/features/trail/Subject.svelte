<!-- @component Whom an event is about. Only a peer has a page to link to. -->
<script lang="ts">
  import { PeerLink, Text } from "$kit";
  import type { Data } from "$lib/api";
  import { shortName } from "$lib/format";

  let { who }: { who: Data<"event">["subject"] } = $props();
</script>

{#if who.handle}
  <PeerLink peer={who} />
{:else}
  <strong><Text value={shortName(who.name)} clip /></strong>
{/if}
