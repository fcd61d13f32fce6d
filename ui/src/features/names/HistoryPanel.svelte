<script lang="ts">
  import { Panel } from "$kit";
  import { may } from "$lib/api";
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import EnterPast from "./EnterPast.svelte";
  import History from "./History.svelte";

  let { peer }: { peer: Card } = $props();

  const history = query("name.history", () => ({ peer: peer.id, limit: 0, asOf: moment.asOf }));
</script>

<Panel
  title="Name history"
  folded={history.data?.total === 0 ? "No name has been proposed or changed" : undefined}
>
  {#snippet actions()}
    {#if moment.live && may("name.record")}<EnterPast peer={peer.id} />{/if}
  {/snippet}
  <History peer={peer.id} size={8} />
</Panel>
