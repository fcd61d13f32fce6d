<!-- @component Turning points above the timeline. -->
<script lang="ts">
  import { Text } from "$kit";
  import { day, harmless } from "$lib/format";
  import { inspector } from "$lib/inspector.svelte";
  import type { Marker, Place } from "./chart";
  import { arrange } from "./labels";

  interface Props {
    markers: Marker[];
    place: Place;
    width: number;
    /** For a marker that rests on the deeds of its time, and on no single event. */
    onselect: (at: number) => void;
  }

  let { markers, place, width, onselect }: Props = $props();

  const ROW_PX = 18;
  const LEGIBLE_PX = 56;

  const labels = $derived(arrange(markers, (at) => (place(at) / 100) * width, width));
  const rows = $derived(Math.max(0, ...labels.map(({ row }) => row)) + 1);
</script>

<div role="group" aria-label="Turning points" style:height="{rows * ROW_PX + 4}px">
  {#each labels as { x, markers: all, row, room, flipped } (x)}
    {const [first] = $derived(all)}
    {const top = $derived((rows - 1 - row) * ROW_PX)}
    <span class="rule" style:left="{x}px" style:top="{top + ROW_PX - 2}px"></span>
    <button
      class={["plain", { flipped }]}
      style:left="{x}px"
      style:top="{top}px"
      style:max-width="{room}px"
      title={harmless(all.map(({ at, label }) => `${day(at)}: ${label}`).join("\n"))}
      onclick={() => (first.seq ? (inspector.seq = first.seq) : onselect(first.at))}
    >
      <span class="diamond"></span>
      {#if room > LEGIBLE_PX}
        <span class="clip muted">
          <Text value={first.label} />{all.length > 1 ? ` +${all.length - 1}` : ""}
        </span>
      {/if}
    </button>
  {/each}
</div>

<style>
  button.plain {
    position: absolute;
    z-index: 1;
    height: 18px;
    font-size: 11.5px;
    translate: -3.5px;
  }

  button.flipped {
    flex-direction: row-reverse;
    translate: calc(4.5px - 100%);
  }

  /* It hides the rules of the markers above it. */
  .clip {
    background: var(--panel);
  }

  .diamond {
    flex: none;
    width: 8px;
    height: 8px;
    background: var(--muted);
    rotate: 45deg;
  }

  .rule {
    position: absolute;
    bottom: 0;
    border-left: 1px dashed var(--line-strong);
  }
</style>
