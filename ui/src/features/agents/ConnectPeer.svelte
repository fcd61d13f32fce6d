<script lang="ts">
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { connecting } from "./connect.svelte";

  let { peer }: { peer: Card } = $props();

  const open = () => (connecting.target = { peer, dir: peer.wake?.worktree ?? undefined });
</script>

{#if moment.live}<button onclick={open}>Connect an agent</button>{/if}
