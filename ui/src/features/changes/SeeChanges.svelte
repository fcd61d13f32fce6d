<script lang="ts">
  import { changes } from "$lib/changes.svelte";

  let { peer }: { peer: { id: string } } = $props();
</script>

<button onclick={() => changes.ofBranch(peer.id)}>See changes</button>
