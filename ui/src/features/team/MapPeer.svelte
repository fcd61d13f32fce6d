<!-- @component One peer on the map: a dot, and its name under it. -->
<script lang="ts">
  import { count, fullName, harmless, shortName } from "$lib/format";
  import type { Teammate } from "./team";

  interface Props {
    peer: Teammate;
    /** Another on the map bears the same name. */
    hasNamesake: boolean;
    colour: string | undefined;
    /** Its work, as a part of the most that any peer has done. */
    share: number;
    isChosen: boolean;
  }

  let { peer, hasNamesake, colour, share, isChosen }: Props = $props();

  const LETTERS = 19;

  const radius = $derived(5 + 12 * Math.sqrt(share));
  /** A name such as `crew/max` takes two lines. */
  const label = $derived.by(() => {
    const parts = peer.name.split("/");
    const name = parts.pop() || peer.name;
    return { name, more: hasNamesake && peer.with ? `with ${peer.with}` : parts.join("/") };
  });
</script>

<g>
  <title>{harmless(fullName(peer))}: {count(peer.deeds, "piece of work", "pieces of work")}</title>
  <circle r={radius} class={{ isChosen }} style:fill={colour} />
  {#if peer.state === "awake"}<circle r={radius + 3.5} class="running" />{/if}
  <text y={radius + 15}>{harmless(shortName(label.name, LETTERS))}</text>
  {#if label.more}<text y={radius + 26} class="more">
      {harmless(shortName(label.more, LETTERS))}
    </text>{/if}
</g>

<style>
  circle {
    stroke: var(--panel);
    stroke-width: 2;
  }

  .isChosen {
    stroke: var(--text);
  }

  .running {
    fill: none;
    stroke: var(--good);
    stroke-width: 1.5;
  }

  text {
    fill: var(--text);
    font-size: 12px;
    font-weight: 550;
    paint-order: stroke;
    stroke: var(--panel);
    stroke-linejoin: round;
    stroke-width: 3.5;
    text-anchor: middle;
  }

  .more {
    fill: var(--muted);
    font-size: 10px;
    font-weight: 400;
  }
</style>
