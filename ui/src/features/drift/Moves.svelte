<!-- @component Where the mix of work changed, or why nothing is said of that. Each move opens its work. -->
<script lang="ts">
  import { Text } from "$kit";
  import type { Data } from "$lib/api";
  import { count, number, utcDay } from "$lib/format";
  import type { Selection } from "./DeedsDialog.svelte";

  interface Props {
    drift: Data<"drift">;
    onselect: (chosen: Selection) => void;
  }

  let { drift, onselect }: Props = $props();

  type Move = Data<"drift">["moves"][number];

  const SHOWN = 4;

  const shown = $derived(drift.moves.slice(-SHOWN).toReversed());
  const older = $derived(drift.moves.length - shown.length + drift.movesOmitted);

  function heading({ from, toward }: Move) {
    if (from && toward) return `Moved from ${from} toward ${toward}`;
    return from ? `Moved away from ${from}` : `Moved toward ${toward ?? ""}`;
  }

  /** Opens the work from this move up to the next. */
  function open(move: Move) {
    const next = drift.moves[drift.moves.indexOf(move) + 1]?.at ?? drift.windows.at(-1)?.end;
    const span = { start: Date.parse(move.at), end: next ? Date.parse(next) : Date.now() };
    onselect({ title: `since ${utcDay(span.start)}`, span });
  }
</script>

<div class="small" role="group" aria-label="Changes of direction">
  {#each shown as move, index (index)}
    <p class="row">
      <span class="mono muted">{utcDay(Date.parse(move.at))}</span>
      <button class="plain" onclick={() => open(move)}>
        <span class="clip"><Text value={heading(move)} clip /></span>
      </button>
      <span class="grow muted support">
        {number(move.deedsBefore)} before, {number(move.deedsAfter)} after
      </span>
    </p>
  {:else}
    <p class="muted">
      {drift.enoughWork
        ? "Its mix of work has not changed by more than chance gives."
        : "There is too little work here to tell a change from chance."}
    </p>
  {/each}
  {#if older > 0}
    <p class="muted">And {count(older, "earlier move")}. Drag across the chart to see them.</p>
  {/if}
</div>

<style>
  .mono {
    flex: none;
  }

  .support {
    flex: 1 0 auto;
    text-align: right;
  }
</style>
