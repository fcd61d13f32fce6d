<script lang="ts">
  import { Panel } from "$kit";
  import { may } from "$lib/api";
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import EnterPast from "./EnterPast.svelte";
  import History from "./History.svelte";

  let { peer }: { peer: Card } = $props();
</script>

<Panel title="Name history">
  {#snippet actions()}{#if moment.live && may("name.record")}<EnterPast
        peer={peer.id}
      />{/if}{/snippet}
  <History peer={peer.id} size={8} />
</Panel>
