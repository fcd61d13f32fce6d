<!-- @component The engine eras under the timeline. Each opens the event that began it. -->
<script lang="ts">
  import { Text } from "$kit";
  import { day } from "$lib/format";
  import { inspector } from "$lib/inspector.svelte";
  import type { Band, Place, Span } from "./chart";

  let { eras, span, place }: { eras: Band[]; span: Span; place: Place } = $props();

  const shown = $derived(eras.filter((era) => era.end > span.start && era.start < span.end));
</script>

<div class="eras" role="group" aria-label="Models">
  {#each shown as era (era.start)}
    {const left = $derived(Math.max(0, place(era.start)))}
    <button
      style:left="{left}%"
      style:width="{Math.min(100, place(era.end)) - left}%"
      style:--family={era.colour}
      title="{era.label}, from {day(era.start)}"
      onclick={() => (inspector.seq = era.seq ?? undefined)}
    >
      <span class="clip"><Text value={era.label} clip /></span>
    </button>
  {:else}
    <p class="muted">No model is known for this span</p>
  {/each}
</div>

<style>
  .eras {
    position: relative;
    height: 22px;
  }

  button {
    position: absolute;
    justify-content: start;
    min-height: 22px;
    padding: 0;
    overflow: hidden;
    border: 0;
    border-radius: 4px;
    outline-offset: -2px;
    background: color-mix(in srgb, var(--family) 16%, var(--panel));
    box-shadow: inset 2px 0 var(--family);
    color: var(--family);
    font-size: 11.5px;
  }

  span {
    padding-left: 8px;
  }
</style>
