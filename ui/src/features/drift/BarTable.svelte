<!-- @component The timeline as a table. -->
<script lang="ts">
  import { Text } from "$kit";
  import { day, number } from "$lib/format";
  import { barLabel, type Band, type Bar, type Marker } from "./chart";

  interface Props {
    bars: Bar[];
    eras: Band[];
    markers: Marker[];
    onselect: (bar: Bar) => void;
  }

  let { bars, eras, markers, onselect }: Props = $props();

  const engines = (bar: Bar) =>
    eras.filter((era) => era.start < bar.end && era.end > bar.start).map((era) => era.label);
  const turns = (bar: Bar) => markers.filter(({ at }) => at >= bar.start && at < bar.end);
  const rows = $derived(bars.filter((bar) => bar.total + bar.stalls + turns(bar).length > 0));
</script>

<div class="scroll small">
  <table aria-label="Work over time">
    <thead>
      <tr>
        <th>Window</th>
        <th class="number">Work</th>
        <th class="number">Blockers</th>
        <th>Directions</th>
        <th>Model</th>
      </tr>
    </thead>
    <tbody>
      {#each rows.toReversed() as bar (bar.start)}
        <tr>
          <th><button class="plain" onclick={() => onselect(bar)}>{barLabel(bar)}</button></th>
          <td class="number">{number(bar.total)}</td>
          <td class="number">{number(bar.stalls)}</td>
          <td>
            <Text
              value={bar.parts.map((part) => `${part.label} ${number(part.value)}`).join(", ")}
            />
            {#each turns(bar) as marker (marker)}
              <p class="muted">{day(marker.at)}: <Text value={marker.label} /></p>
            {/each}
          </td>
          <td><Text value={engines(bar).join(", ")} /></td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .scroll {
    max-height: 254px;
    overflow-y: auto;
  }
</style>
