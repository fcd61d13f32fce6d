<script lang="ts">
  import type { Card } from "$lib/features";
  import Excerpt from "./Excerpt.svelte";

  let { peer }: { peer: Card } = $props();
</script>

{#if peer.task}<Excerpt title="Asked of it" text={peer.task} at={peer.taskAt} />{/if}
