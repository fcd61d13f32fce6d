<script lang="ts">
  import type { Card } from "$lib/features";
  import Excerpt from "./Excerpt.svelte";

  let { peer }: { peer: Card } = $props();
</script>

{#if peer.lastSaid && peer.lastSaid !== peer.waiting?.detail}<Excerpt
    title="It last said"
    text={peer.lastSaid}
    at={peer.lastSaidAt}
  />{/if}
