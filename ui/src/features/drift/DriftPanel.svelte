<script lang="ts">
  import { Empty, Icon, Loaded, Panel } from "$kit";
  import type { Card } from "$lib/features";
  import { count, HOUR } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import BarTable from "./BarTable.svelte";
  import { barLabel, between, halved, type Span } from "./chart";
  import DeedsDialog, { type Selection } from "./DeedsDialog.svelte";
  import DirectionTable from "./DirectionTable.svelte";
  import { bands, bars, extent, markers } from "./drawing";
  import Moves from "./Moves.svelte";
  import Timeline from "./Timeline.svelte";

  let { peer }: { peer: Card } = $props();

  const NOTES = { hour: "work each hour", day: "work each day", week: "work each week" };

  /** Each zoom, so that zooming out retraces them. */
  let zooms = $state.raw<Span[]>([]);
  let asTable = $state(false);
  let selection = $state.raw<Selection>();

  const zoom = $derived(zooms.at(-1));
  const drift = query("drift", () => ({ peer: peer.id, ...between(zoom), asOf: moment.asOf }));
  const span = $derived(drift.data && extent(drift.data, zoom));

  const zoomTo = (next: Span) => (zooms = [...zooms, next]);
  const select = (bar: Span) => (selection = { title: barLabel(bar), span: bar });
</script>

<Panel
  title="How the work has been changing"
  folded={drift.data && !span && !zoom ? "No work yet" : undefined}
  note={span && drift.data ? `${NOTES[drift.data.grain]}, by direction` : undefined}
>
  {#snippet actions()}
    {#if span || zoom}
      <button
        class="quiet icon"
        aria-label="Zoom in"
        title="Zoom in on the later half, or drag across the chart"
        disabled={!span || span.end - span.start <= 6 * HOUR}
        onclick={() => span && zoomTo(halved(span))}
      >
        <Icon name="plus" />
      </button>
      <button
        class="quiet icon"
        aria-label="Zoom out"
        title="Zoom out"
        disabled={!zoom}
        onclick={() => (zooms = zooms.slice(0, -1))}
      >
        <Icon name="minus" />
      </button>
      <button class="quiet" aria-pressed={asTable} onclick={() => (asTable = !asTable)}>
        As a table
      </button>
    {/if}
  {/snippet}
  <Loaded query={drift}>
    {#snippet children(data)}
      {#if span}
        {const drawn = $derived({
          bars: bars(data, span),
          eras: bands(data),
          markers: markers(data),
        })}
        {#if asTable}
          <BarTable {...drawn} onselect={select} />
        {:else}
          <Timeline {...drawn} {span} onselect={select} onzoom={zoomTo} />
        {/if}
        {#if data.windowsOmitted > 0}
          <p class="muted small">{count(data.windowsOmitted, "older window")} left out</p>
        {/if}
        <Moves drift={data} onselect={(chosen) => (selection = chosen)} />
        <DirectionTable
          drift={data}
          onselect={(chosen) => (selection = { ...chosen, span: zoom })}
        />
      {:else if zoom}
        <Empty title="No work in this span">Zoom out to see the rest.</Empty>
      {:else}
        <Empty title="No work yet">Its commits and recorded work will be charted here.</Empty>
      {/if}
    {/snippet}
  </Loaded>
</Panel>

{#if selection}
  <DeedsDialog {peer} {selection} onzoom={zoomTo} onclose={() => (selection = undefined)} />
{/if}
