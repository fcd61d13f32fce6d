<!-- @component One peer's part of the timeline: a bar for each step with work, over its runs. -->
<script lang="ts">
  import { count, DAY, dayAndTime, HOUR, utcDay } from "$lib/format";
  import { href } from "$lib/router.svelte";
  import type { Axis, Teammate } from "./team";

  interface Props {
    peer: Teammate;
    axis: Axis;
    /** From a time to a percentage of the width. */
    place: (time: number) => number;
    mostInStep: number;
    colour: string | undefined;
  }

  let { peer, axis, place, mostInStep, colour }: Props = $props();

  const STATES = { awake: "running", dormant: "ended", lapsed: "crashed" };

  function stepName(start: number) {
    if (axis.step === HOUR) return dayAndTime(start);
    return axis.step === DAY ? utcDay(start) : `Week of ${utcDay(start)}`;
  }

  const summary = $derived(
    `Work in ${count(peer.activeWeeks, "week")}, ` +
      `${peer.moreRuns ? "over " : ""}${count(peer.runs.length + peer.loggedRuns.length, "run")}`,
  );
</script>

<div class="track" title={summary}>
  <span class="visually-hidden">{summary}</span>
  {#each peer.work as { at, deeds } (at)}
    {const start = $derived(Date.parse(at))}
    <span
      class="work"
      title="{stepName(start)}: {count(deeds, 'piece of work', 'pieces of work')}"
      style:left="{place(start)}%"
      style:width="{place(start + axis.step) - place(start)}%"
      style:height="{15 + 85 * Math.sqrt(deeds / mostInStep)}%"
      style:background={colour}
    ></span>
  {/each}
  {#each peer.runs as run (run.seq)}
    {const start = $derived(place(Date.parse(run.beganAt)))}
    {const label = $derived(`Run of ${dayAndTime(run.beganAt)}, ${STATES[run.state]}`)}
    <!-- The peer's page lists its runs for the keyboard, so that Tab need not stop at each. -->
    <a
      class="run"
      data-state={run.state}
      href={href("wakes", run.seq)}
      tabindex="-1"
      title={label}
      aria-label={label}
      style:left="min({start}%, 100% - 7px)"
      style:width="{place(Date.parse(run.endedAt ?? axis.to)) - start}%"
    ></a>
  {/each}
  {#each peer.loggedRuns as { id, lastAt } (id)}
    {const label = $derived(`Run until ${dayAndTime(lastAt)}, from its log`)}
    <a
      class="run"
      href={href("runs", id)}
      tabindex="-1"
      title={label}
      aria-label={label}
      style:left="min({place(Date.parse(lastAt))}%, 100% - 7px)"
    ></a>
  {/each}
</div>

<style>
  .track {
    position: relative;
    height: var(--track);
    margin-bottom: var(--lane);
    border-bottom: 1px solid var(--line);
  }

  .work,
  .run {
    position: absolute;
    bottom: 0;
  }

  .work {
    min-width: 3px;
    border-right: 1px solid var(--panel);
  }

  .run {
    bottom: -8px;
    min-width: 5px;
    height: 5px;
    border-radius: 3px;
    background: var(--muted);
  }

  [data-state="awake"] {
    background: var(--good);
  }

  /* A crash is hollow, so it is told by its shape too, not by colour alone. */
  [data-state="lapsed"] {
    min-width: 7px;
    border: 1.5px solid var(--bad);
    border-radius: 0;
    background: none;
  }
</style>
