<!-- @component Turning points above the timeline. A label gets the room up to the next marker. -->
<script lang="ts">
  import { Text } from "$kit";
  import { day } from "$lib/format";
  import { inspector } from "$lib/inspector.svelte";
  import type { Marker, Place } from "./chart";

  interface Props {
    markers: Marker[];
    place: Place;
    width: number;
    /** For a marker that rests on the deeds of its time, and on no single event. */
    onselect: (at: number) => void;
  }

  let { markers, place, width, onselect }: Props = $props();

  const DIAMOND_PX = 12;
  const LEGIBLE_PX = 56;

  /** Markers that would touch share one diamond, until a zoom parts them. */
  const groups = $derived.by(() => {
    const found: { x: number; first: Marker; all: Marker[] }[] = [];
    for (const marker of markers.toSorted((a, b) => a.at - b.at)) {
      const x = (place(marker.at) / 100) * width;
      const last = found.at(-1);
      if (x < 0 || x > width) continue;
      if (last && x - last.x < DIAMOND_PX) last.all.push(marker);
      else found.push({ x, first: marker, all: [marker] });
    }
    return found;
  });
</script>

<div class="markers" role="group" aria-label="Turning points">
  {#each groups as { x, first, all }, index (x)}
    {const room = $derived((groups[index + 1]?.x ?? width) - x)}
    {const title = $derived(all.map(({ at, label }) => `${day(at)}: ${label}`).join("\n"))}
    <span class="rule" style:left="{x}px"></span>
    <button
      class="plain"
      style:left="{x}px"
      style:max-width="{Math.max(room - 2, DIAMOND_PX)}px"
      {title}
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
  .markers {
    height: 22px;
  }

  button {
    position: absolute;
    margin-left: -3.5px;
    font-size: 11.5px;
  }

  button.plain {
    height: 18px;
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
    inset-block: 16px 0;
    border-left: 1px dashed var(--line-strong);
  }
</style>
