<!-- @component Whom an event is about. Only a peer has a page to link to. -->
<script lang="ts">
  import { PeerLink, Text } from "$kit";
  import type { Data } from "$lib/api";

  let { who }: { who: Data<"event">["subject"] } = $props();
</script>

{#if who.handle}<PeerLink peer={who} />{:else}<strong><Text value={who.name} clip /></strong>{/if}

<style>
  strong {
    --clip-width: min(100%, var(--name-width, 16em));
  }
</style>
