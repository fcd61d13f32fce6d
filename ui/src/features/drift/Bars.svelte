<!-- @component One tab stop. Arrows move, Enter or a click selects, and a drag zooms. -->
<script lang="ts">
  import { scaleLinear } from "d3-scale";
  import { Icon } from "$kit";
  import { count, number } from "$lib/format";
  import BarTip from "./BarTip.svelte";
  import { barLabel, type Bar, type Place, type Span } from "./chart";

  interface Props {
    bars: Bar[];
    place: Place;
    /** The value at the top of the plot. */
    top: number;
    onselect: (bar: Bar) => void;
    onzoom: (span: Span) => void;
  }

  let { bars, place, top, onselect, onzoom }: Props = $props();

  let pointed = $state.raw<Bar>();
  let dragStart = $state.raw<Bar>();

  const active = $derived(bars.filter((bar) => bar.total > 0 || bar.stalls > 0));
  const tabStop = $derived(active.at(-1));
  // By its start, because each refresh makes the bars anew.
  const tipped = $derived(active.find(({ start }) => start === pointed?.start));
  const levels = $derived(scaleLinear([0, top], [0, 1]).ticks(3).filter(Number.isInteger).slice(1));
  const dragged = $derived.by(() => {
    if (!dragStart || !pointed || dragStart.start === pointed.start) return undefined;
    const start = Math.min(dragStart.start, pointed.start);
    return { start, end: Math.max(dragStart.end, pointed.end) };
  });

  const across = ({ start, end }: Span) => `${place(end) - place(start)}%`;

  function point(event: PointerEvent & { currentTarget: HTMLElement }) {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const percent = (100 * (event.clientX - left)) / width;
    pointed = bars.findLast((bar) => place(bar.start) <= percent);
  }

  function release() {
    if (dragged) onzoom(dragged);
    dragStart = undefined;
  }

  function step(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const { previousElementSibling, nextElementSibling, parentElement } = event.currentTarget;
    const next = {
      ArrowLeft: previousElementSibling,
      ArrowRight: nextElementSibling,
      Home: parentElement?.firstElementChild,
      End: parentElement?.lastElementChild,
    }[event.key];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
  }
</script>

<svelte:window onpointerup={release} />

<div
  class="bars"
  role="group"
  aria-label="Work over time"
  onpointermove={point}
  onpointerdown={() => (dragStart = pointed)}
  onpointerleave={() => (pointed = dragStart && pointed)}
>
  {#each levels as level (level)}
    <span class="level muted" aria-hidden="true" style:bottom="{(100 * level) / top}%">
      <span>{number(level)}</span>
    </span>
  {/each}
  <div>
    {#each active as bar (bar.start)}
      <button
        class="bar"
        style:left="{place(bar.start)}%"
        style:width={across(bar)}
        tabindex={bar === tabStop ? 0 : -1}
        aria-label="{barLabel(bar)}: {count(bar.total, 'piece')} of work"
        onclick={() => onselect(bar)}
        onkeydown={step}
        onfocus={() => (pointed = bar)}
        onblur={() => (pointed = dragStart && pointed)}
      >
        {#each bar.parts as part (part.colour)}
          <span style:height="{(100 * part.value) / top}%" style:background={part.colour}></span>
        {/each}
        {#if bar.stalls > 0}<Icon name="alert" />{/if}
      </button>
    {/each}
  </div>
  {#if dragged}
    <div class="drag" style:left="{place(dragged.start)}%" style:width={across(dragged)}></div>
  {:else if tipped}
    <BarTip bar={tipped} {place} />
  {/if}
</div>

<style>
  .bars {
    position: relative;
    height: 180px;
    border-bottom: 1px solid var(--line-strong);
    cursor: crosshair;
    -webkit-user-select: none;
    user-select: none;
  }

  .level {
    position: absolute;
    inset-inline: 0;
    border-bottom: 1px solid var(--line);
    font-size: 10.5px;
  }

  .level span {
    position: absolute;
    right: calc(100% + 5px);
    white-space: nowrap;
    translate: 0 -50%;
  }

  .bar {
    position: absolute;
    inset-block: 0;
    flex-direction: column-reverse;
    justify-content: flex-start;
    gap: 0;
    padding: 0;
    border: 0;
    border-radius: 3px 3px 0 0;
    color: var(--warn);
    font-size: 11px;
  }

  .bar span {
    flex: none;
    width: clamp(1px, max(100% - 3px, 70%), 64px);
    min-height: 1px;
    box-shadow: inset 0 -1px color-mix(in srgb, var(--panel) 70%, transparent);
  }

  .bar span:last-of-type {
    border-radius: 2px 2px 0 0;
  }

  .drag {
    position: absolute;
    inset-block: 0;
    background: color-mix(in srgb, var(--accent) 18%, transparent);
    pointer-events: none;
  }
</style>
