<script lang="ts">
  import { Panel } from "$kit";
  import type { Card } from "$lib/features";
  import History from "./History.svelte";

  let { peer }: { peer: Card } = $props();
</script>

<Panel title="Name history"><History peer={peer.id} size={8} /></Panel>
