<script lang="ts">
  import { may } from "$lib/api";
  import { changes } from "$lib/changes.svelte";

  let { peer }: { peer: { id: string } } = $props();
</script>

{#if may("changes")}<button onclick={() => changes.ofBranch(peer.id)}>See changes</button>{/if}
