<script lang="ts">
  import { Page, Panel, PeerInput } from "$kit";
  import { harmless } from "$lib/format";
  import Export from "../export/Export.svelte";
  import History from "./History.svelte";
  import Sketch from "./Sketch.svelte";

  let typed = $state("");
  let peer = $state<string>();

  function narrow(event: SubmitEvent) {
    event.preventDefault();
    peer = typed;
  }
</script>

<Page
  title="Names"
  note="Someone else proposes a name, the peer accepts or declines it, and anyone may veto it."
>
  {#snippet actions()}<Sketch /><Export label="Export report" initial="html" />{/snippet}
  <Panel
    title={peer ? `Names of ${harmless(peer)}` : "Every rename in the team"}
    note="newest first"
  >
    {#snippet actions()}
      {#if peer}
        <button onclick={() => (peer = undefined)}>Show the whole team</button>
      {:else}
        <form class="row" onsubmit={narrow}>
          <PeerInput aria-label="Peer" placeholder="A present or former name" bind:value={typed} />
          <button>Show its history</button>
        </form>
      {/if}
    {/snippet}
    {#key peer}<History {peer} size={30} />{/key}
  </Panel>
</Page>
