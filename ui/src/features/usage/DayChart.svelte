<!-- @component One bar for each UTC day. The table under it has the same figures, by day. -->
<script lang="ts">
  import { scaleLinear } from "d3-scale";
  import { count, utcDay } from "$lib/format";
  import { brief, cost, dollars, tokens, type ChartedDay } from "./usage";

  let { days, measure }: { days: ChartedDay[]; measure: "cost" | "tokens" } = $props();

  const DATES_SHOWN = 7;

  let pointed = $state.raw<ChartedDay>();

  function value({ figures }: ChartedDay) {
    if (!figures) return 0;
    return measure === "cost" ? (figures.cost ?? 0) : tokens(figures);
  }

  function describe({ start, figures }: ChartedDay) {
    if (!figures) return `${utcDay(start)}: no runs`;
    const runs = count(figures.runs, "run");
    return `${utcDay(start)}: ${cost(figures)}, ${brief(tokens(figures))} tokens, ${runs}`;
  }

  const highest = $derived(Math.max(0, ...days.map(value)));
  const percent = $derived(scaleLinear([0, highest || 1], [0, 100]).nice(4));
  const peak = $derived(days.find((day) => value(day) === highest));
  const dateStep = $derived(Math.ceil(days.length / DATES_SHOWN));
  const caption = $derived.by(() => {
    if (pointed) return describe(pointed);
    return peak && highest > 0 ? `Most on ${describe(peak)}` : "Nothing to chart in these days";
  });
</script>

<p class="muted small">{caption}</p>
<div
  class="plot"
  role="img"
  aria-label="{measure === 'cost' ? 'Cost' : 'Tokens'} for each day"
  onpointerleave={() => (pointed = undefined)}
>
  {#each percent.ticks(4).slice(1) as level (level)}
    <span class="level muted" style:bottom="{percent(level)}%">
      <span>{measure === "cost" ? dollars(level) : brief(level)}</span>
    </span>
  {/each}
  {#each days as day, index (day.start)}
    <div class="day" role="presentation" onpointerenter={() => (pointed = day)}>
      {#if value(day) > 0}<span class="bar" style:height="{percent(value(day))}%"></span>{/if}
      {#if index % dateStep === 0}<span class="date muted">{utcDay(day.start)}</span>{/if}
    </div>
  {/each}
</div>

<style>
  .plot {
    position: relative;
    display: flex;
    height: 170px;
    margin: 8px 8px 20px 52px;
    border-bottom: 1px solid var(--line-strong);
    font-size: 10.5px;
  }

  .level {
    position: absolute;
    inset-inline: 0;
    border-bottom: 1px solid var(--line);
  }

  .level span {
    position: absolute;
    right: calc(100% + 5px);
    white-space: nowrap;
    translate: 0 -50%;
  }

  .day {
    position: relative;
    display: flex;
    flex: 1 1 0;
    align-items: flex-end;
    justify-content: center;
  }

  .day:hover {
    background: var(--hover);
  }

  .bar {
    width: min(76%, 64px);
    min-height: 1px;
    border-radius: 2px 2px 0 0;
    background: var(--series-0);
  }

  .date {
    position: absolute;
    top: calc(100% + 4px);
    white-space: nowrap;
  }
</style>
