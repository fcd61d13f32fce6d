<!-- @component Stacked bars over time, with markers above and engine eras below. -->
<script lang="ts">
  import { scaleTime, scaleUtc } from "d3-scale";
  import Bars from "./Bars.svelte";
  import { isHourly, type Band, type Bar, type Marker, type Span } from "./chart";
  import Eras from "./Eras.svelte";
  import Markers from "./Markers.svelte";

  interface Props {
    span: Span;
    bars: Bar[];
    eras: Band[];
    markers: Marker[];
    onselect: (bar: Bar) => void;
    onzoom: (span: Span) => void;
  }

  let { span, bars, eras, markers, onselect, onzoom }: Props = $props();

  const HEADROOM = 1.06;

  let width = $state(0);

  // Days and weeks are cut in UTC, so their axis is too.
  const hourly = $derived(bars.some(isHourly));
  const place = $derived((hourly ? scaleTime : scaleUtc)([span.start, span.end], [0, 100]));
  const ticks = $derived(place.ticks(Math.max(2, Math.floor(width / 110))));
  const peak = $derived(Math.max(1, ...bars.map((bar) => bar.total)));

  function selectAt(at: number) {
    const bar = bars.find(({ end }) => at < end);
    if (bar) onselect(bar);
  }

  function tickLabel(tick: Date) {
    const timeZone = hourly ? undefined : "UTC";
    const show = (options: Intl.DateTimeFormatOptions) =>
      tick.toLocaleString("en", { timeZone, hourCycle: "h23", ...options });
    if (show({ timeStyle: "short" }) !== "00:00") return show({ timeStyle: "short" });
    const isNewYear = show({ month: "numeric", day: "numeric" }) === "1/1";
    return show(
      isNewYear ? { month: "short", year: "numeric" } : { month: "short", day: "numeric" },
    );
  }
</script>

<figure class="timeline small" bind:clientWidth={width}>
  <div class="plot">
    <Markers {markers} {place} {width} onselect={selectAt} />
    <Bars {bars} {place} top={peak * HEADROOM} {onselect} {onzoom} />
  </div>
  <Eras {eras} {span} {place} />
  <div class="axis muted" aria-hidden="true">
    {#each ticks.filter((tick) => place(tick) < 94) as tick (tick.getTime())}
      <span style:left="{place(tick)}%">{tickLabel(tick)}</span>
    {/each}
  </div>
</figure>

<style>
  figure {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    margin-left: 28px;
  }

  .plot {
    position: relative;
  }

  .axis {
    position: relative;
    height: 18px;
  }

  span {
    position: absolute;
    padding-left: 4px;
    border-left: 1px solid var(--line-strong);
    font-size: 11.5px;
    white-space: nowrap;
  }
</style>
