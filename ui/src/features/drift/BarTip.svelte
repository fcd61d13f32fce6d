<script lang="ts">
  import { Text } from "$kit";
  import { count, number } from "$lib/format";
  import { barLabel, type Bar, type Place } from "./chart";
  import Swatch from "./Swatch.svelte";

  let { bar, place }: { bar: Bar; place: Place } = $props();

  const onLeftHalf = $derived(place(bar.start) < 50);
</script>

<div
  class="surface tip"
  role="tooltip"
  style:left={onLeftHalf ? `${place(bar.end)}%` : null}
  style:right={onLeftHalf ? null : `${100 - place(bar.start)}%`}
>
  <strong>{barLabel(bar)}</strong>
  <p class="muted">
    {count(bar.total, "piece")} of work{bar.stalls > 0 ? `, ${count(bar.stalls, "blocker")}` : ""}
  </p>
  {#each bar.parts.toReversed() as part (part.colour)}
    <p class="row">
      <Swatch colour={part.colour} />
      <span class="grow clip"><Text value={part.label} clip /></span>
      <span class="number">{number(part.value)}</span>
    </p>
  {/each}
</div>

<style>
  .tip {
    position: absolute;
    top: 0;
    z-index: 1;
    width: 230px;
    margin-inline: 6px;
    padding: 8px 10px;
    box-shadow: var(--shadow);
    pointer-events: none;
  }
</style>
