<script lang="ts">
  import { Panel } from "$kit";
  import type { Card } from "$lib/features";
  import LoggedRuns from "../usage/LoggedRuns.svelte";
  import WakeList from "./WakeList.svelte";

  let { peer }: { peer: Card } = $props();
</script>

{#if peer.wake}
  <Panel title="Runs" note="newest first"><WakeList peer={peer.id} /></Panel>
{/if}
<LoggedRuns peer={peer.id} />
