<!-- @component Motion, stall and shift by direction. Each figure opens the records behind it. -->
<script lang="ts">
  import { Pager, Pill, Text } from "$kit";
  import type { Data } from "$lib/api";
  import { number, utcDay } from "$lib/format";
  import type { Selection } from "./DeedsDialog.svelte";
  import { directionColour, directionLabel, lastingLane, type Direction } from "./drawing";
  import Swatch from "./Swatch.svelte";

  let { drift, onselect }: { drift: Data<"drift">; onselect: (chosen: Selection) => void } =
    $props();

  const PAGE = 7;

  let offset = $state(0);

  function points(shift: number) {
    const rounded = Math.round(shift * 100);
    return rounded === 0 ? "0" : `${rounded > 0 ? "+" : "−"}${Math.abs(rounded)} pts`;
  }

  function open(row: Direction, kind: Selection["kind"]) {
    const { direction, repositoryId: repository } = row;
    onselect({ title: directionLabel(drift, row), direction, repository, kind });
  }
</script>

<table aria-label="Directions">
  <colgroup>
    <col /><col width="70" /><col width="76" /><col width="80" /><col width="172" />
  </colgroup>
  <thead>
    <tr>
      <th>Direction</th>
      <th class="number" title="Commits and recorded work, each split equally over its directions">
        Work
      </th>
      <th class="number" title="Recorded blockers, and runs that crashed with work open">
        Blockers
      </th>
      <th
        class="number"
        title="How its share changed in the last move, if by more than chance gives"
      >
        Shift
      </th>
      <th class="number" title="A direction with sustained work">Lane</th>
    </tr>
  </thead>
  <tbody>
    {#each drift.directions.slice(offset, offset + PAGE) as row, index (offset + index)}
      <tr>
        <th scope="row">
          <div class="row">
            <Swatch colour={directionColour(drift, offset + index)} />
            <button class="plain" onclick={() => open(row, "deed")}>
              <span class="clip"><Text value={directionLabel(drift, row)} clip /></span>
            </button>
          </div>
        </th>
        <td class="number">
          <button class="plain" onclick={() => open(row, "deed")}>{number(row.v)}</button>
        </td>
        <td class="number">
          {#if row.s > 0}
            <button class="plain" onclick={() => open(row, "stall")}>{number(row.s)}</button>
          {:else}0{/if}
        </td>
        <td class="number">{row.r == null ? "–" : points(row.r)}</td>
        <td class="number">
          {#if row.lane === "new"}
            <Pill tone="info">new lane</Pill>
          {:else if row.lane === "quiet" && row.lastAt}
            <Pill>quiet since {utcDay(Date.parse(row.lastAt))}</Pill>
          {:else if row.lane}
            <span class="muted small">{lastingLane(row)}</span>
          {/if}
        </td>
      </tr>
    {/each}
  </tbody>
</table>
<Pager bind:offset size={PAGE} total={drift.directions.length} />

<style>
  table {
    table-layout: fixed;
  }

  tbody :is(th, td) {
    padding-block: 5px;
  }
</style>
