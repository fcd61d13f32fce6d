<!-- @component A row for each peer, under whose address it commits with, and when it was at work. -->
<script lang="ts">
  import { scaleTime } from "d3-scale";
  import { PeerLink, Text } from "$kit";
  import { may } from "$lib/api";
  import { clockTime, count, day, HOUR, number } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import LinkDialog from "../links/LinkDialog.svelte";
  import { crewName, type Axis, type Crew } from "./team";
  import Track from "./Track.svelte";

  interface Props {
    crews: Crew[];
    axis: Axis;
    colours: Map<string, string>;
    chosen: string | undefined;
  }

  let { crews, axis, colours, chosen }: Props = $props();

  let linking = $state<string>();

  const peers = $derived(crews.flatMap(({ members }) => members));
  const hasRuns = $derived(
    peers.some(({ runs, loggedRuns }) => runs.length + loggedRuns.length > 0),
  );
  const trackHeight = $derived(peers.length > 12 ? 18 : 26);
  const steps = $derived(peers.flatMap(({ work }) => work));
  const mostInStep = $derived(Math.max(1, ...steps.map(({ deeds }) => deeds)));
  /** In percent. It takes in the whole of the first and the last step that has work. */
  const place = $derived.by(() => {
    const starts = steps.map(({ at }) => Date.parse(at));
    const from = Math.min(Date.parse(axis.from), ...starts);
    const to = Math.max(Date.parse(axis.to), from + 1, ...starts.map((start) => start + axis.step));
    return scaleTime([from, to], [0, 100]).clamp(true);
  });
  const ticks = $derived(place.ticks(4).filter((tick) => place(tick) > 4 && place(tick) < 96));

  function tickLabel(tick: Date) {
    const isMidnight = tick.getHours() === 0 && tick.getMinutes() === 0;
    return axis.step === HOUR && !isMidnight ? clockTime(+tick) : day(+tick);
  }
</script>

<table style:--track="{trackHeight}px" style:--lane="{hasRuns ? 9 : 0}px">
  <thead>
    <tr>
      <th class="name">Peer</th>
      <th class="number work" title="Commits, and work that it recorded">Work</th>
      <th>
        <span class="visually-hidden">When it was at work</span>
        <div class="axis" aria-hidden="true">
          {#each ticks as tick (+tick)}<span style:left="{place(tick)}%">
              {tickLabel(tick)}
            </span>{/each}
        </div>
      </th>
    </tr>
  </thead>
  {#each crews as crew (crew.group?.address)}
    <tbody>
      {#if crews.some(({ group }) => group)}
        <tr class="crew">
          <th colspan="3" scope="rowgroup" class="clip" title={crew.group?.address}>
            <span class="swatch" style:background={colours.get(crew.members[0]?.id ?? "")}></span>
            <strong><Text value={crewName(crew)} ours /></strong>
            {#if crew.group}
              <span class="muted small">
                {crew.members.length} of {count(crew.group.peers, "peer")} under one address
              </span>
            {/if}
          </th>
        </tr>
      {/if}
      {#each crew.members as peer (peer.id)}
        <tr data-peer={peer.id} class={{ chosen: peer.id === chosen }}>
          <th scope="row">
            <div class="row">
              <span class="clip">
                <PeerLink {peer} />
                {#if peer.with && !crew.group}
                  <span class="muted"><Text value="with {peer.with}" ours /></span>
                {/if}
              </span>
              {#if peer.likelySame.length > 0 && moment.live && may("peer.link")}
                <button
                  class="plain link small"
                  title="Another row is likely the same peer"
                  onclick={() => (linking = peer.id)}
                >
                  Link…
                </button>
              {/if}
            </div>
          </th>
          <td class="number">{number(peer.deeds)}</td>
          <td><Track {peer} {axis} {place} {mostInStep} colour={colours.get(peer.id)} /></td>
        </tr>
      {/each}
    </tbody>
  {/each}
</table>
{#if linking}<LinkDialog peer={linking} onclose={() => (linking = undefined)} />{/if}

<style>
  table {
    table-layout: fixed;
    font-size: 12.5px;
  }

  th,
  td {
    padding-block: 1px;
  }

  tbody tr {
    border: 0;
  }

  .name {
    width: 37%;
  }

  .work {
    width: 54px;
  }

  .crew th {
    padding-top: 8px;
  }

  .crew ~ tr th {
    padding-left: 14px;
  }

  .crew strong {
    margin-right: 5px;
  }

  .chosen {
    background: var(--hover);
  }

  .swatch {
    display: inline-block;
    width: 9px;
    height: 9px;
    margin-right: 2px;
    border-radius: 50%;
  }

  .row .link {
    flex: none;
    color: var(--muted);
    font-size: 11px;
  }

  .axis {
    position: relative;
    height: 16px;
  }

  .axis span {
    position: absolute;
    font-size: 10.5px;
    translate: -50%;
  }

  @media (max-width: 720px) {
    .axis span:nth-child(even) {
      display: none;
    }
  }
</style>
