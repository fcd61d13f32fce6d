<script lang="ts">
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { erasing } from "./erasing.svelte";

  let { peer }: { peer: Card } = $props();
</script>

{#if moment.live}<button class="quiet" onclick={() => erasing.peer(peer.id)}>Erase…</button>{/if}
