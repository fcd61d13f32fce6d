<!-- @component The timeline beside the map, and the table of pairs under them. -->
<script lang="ts">
  import { Panel, Text } from "$kit";
  import { count, fullName, harmless } from "$lib/format";
  import { href } from "$lib/router.svelte";
  import PairDialog from "./PairDialog.svelte";
  import PairTable from "./PairTable.svelte";
  import * as arrange from "./team";
  import TeamMap from "./TeamMap.svelte";
  import Timeline from "./Timeline.svelte";

  let { team, axis }: { team: arrange.Team; axis: arrange.Axis } = $props();

  let picked = $state("");
  let openKey = $state<string>();

  const crews = $derived(arrange.crews(team));
  const colours = $derived(arrange.colours(crews));
  const pairs = $derived(arrange.pairs(team));
  // The scrubber may go back to before that peer joined.
  const chosen = $derived(team.peers.find(({ id }) => id === picked)?.id);
  const listed = $derived(chosen ? pairs.filter((pair) => arrange.involves(pair, chosen)) : pairs);
  const open = $derived(pairs.find(({ key }) => key === openKey));

  const notShown = $derived.by(() => {
    const { others, oneTime, bots, namedBots } = team.folded;
    const botNames = namedBots.map(({ name }) => name).join(", ");
    return [
      others > 0 && `${count(others, "peer")} with less work`,
      oneTime > 0 && count(oneTime, "one-time author"),
      bots > 0 && `${count(bots, "service bot")} (${botNames})`,
    ].filter(Boolean);
  });

  const onchoose = (peer: string) => (picked = peer === picked ? "" : peer);
  const onopen = (pair: arrange.Pair) => (openKey = pair.key);
</script>

<div class="beside">
  <Panel title={notShown.length > 0 ? "Core team" : "Peers"} note="the most sustained work first">
    <Timeline {crews} {axis} {colours} {chosen} />
    <p class="muted small">
      Bars are work, and the marks under them are runs. A hollow one crashed.
      {#if notShown.length > 0}
        Not shown: <Text value={notShown.join(", ")} ours />.
        <a class="link" href={href("peers")}>See every peer</a>
      {/if}
    </p>
  </Panel>
  <Panel title="Who works with whom">
    <TeamMap peers={team.peers} {crews} {pairs} {colours} {chosen} {onchoose} {onopen} />
  </Panel>
</div>

<Panel title="Pairs" note="the closest first">
  {#snippet actions()}
    <select aria-label="Pairs of" bind:value={() => chosen ?? "", (peer) => (picked = peer)}>
      <option value="">Everyone</option>
      {#each team.peers as peer (peer.id)}
        <option value={peer.id}>{harmless(fullName(peer))}</option>
      {/each}
    </select>
  {/snippet}
  {#if listed.length > 0}
    {#key chosen}<PairTable pairs={listed} {onopen} />{/key}
  {:else}
    <p class="muted">
      None yet. Two peers pair up through a commit or a file that they share, a message, a handover,
      a commitment or a proposed name.
    </p>
  {/if}
  <p class="muted small">
    Commits and files are compared in each peer's latest {team.deedsCompared} pieces of work.
    {#if team.edgesOmitted > 0}{count(team.edgesOmitted, "looser pair")} left out.{/if}
  </p>
</Panel>

{#if open}<PairDialog pair={open} onclose={() => (openKey = undefined)} />{/if}

<style>
  .beside {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr));
    gap: var(--gap);
  }

  select {
    max-width: 260px;
  }
</style>
