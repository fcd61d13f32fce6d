<!-- @component Who works with whom, as a map. The table of pairs has the same for the keyboard. -->
<script lang="ts">
  import { harmless } from "$lib/format";
  import { StableLayout, WIDTH } from "./layout";
  import MapPeer from "./MapPeer.svelte";
  import { route } from "./route";
  import { closest, involves, pairInWords, type Crew, type Pair, type Teammate } from "./team";

  interface Props {
    peers: Teammate[];
    crews: Crew[];
    pairs: Pair[];
    colours: Map<string, string>;
    chosen: string | undefined;
    onchoose: (peer: string) => void;
    onopen: (pair: Pair) => void;
  }

  let { peers, crews, pairs, colours, chosen, onchoose, onopen }: Props = $props();

  const MAPPED = 30;
  /** Up to this many lines are all drawn. Past it, each peer has its closest few. */
  const UNCROWDED = 40;
  const LINES_PER_PEER = 2;

  const layout = new StableLayout();
  let pointed = $state<string>();

  const mapped = $derived(peers.slice(0, MAPPED));
  const ids = $derived(mapped.map(({ id }) => id));
  const joined = $derived(
    pairs.filter(({ from, to }) => ids.includes(from.id) && ids.includes(to.id)),
  );
  const main = $derived(joined.length > UNCROWDED ? closest(joined, LINES_PER_PEER) : joined);
  const { height, places } = $derived(layout.arrange(ids, springs()));
  const focus = $derived(pointed ?? chosen);
  const drawn = $derived(joined.filter((pair) => main.includes(pair) || involves(pair, focus)));
  const mostDeeds = $derived(Math.max(1, ...mapped.map(({ deeds }) => deeds)));

  /** A crew holds together more than two peers who work together do. */
  function springs() {
    const all = main.map(({ from, to }) => ({ source: from.id, target: to.id, strength: 0.06 }));
    for (const { members } of crews.filter(({ group }) => group)) {
      const [source, ...others] = members.map(({ id }) => id).filter((id) => ids.includes(id));
      if (source) all.push(...others.map((target) => ({ source, target, strength: 0.3 })));
    }
    return all;
  }

  const isNearFocus = (id: string) =>
    !focus || id === focus || drawn.some((pair) => involves(pair, focus) && involves(pair, id));

  function pathOf(pair: Pair) {
    const [start, end] = [places.get(pair.from.id), places.get(pair.to.id)];
    if (!start || !end) return "";
    const others = [...places.values()].filter((place) => place !== start && place !== end);
    const { control } = route(start, end, others);
    return `M${start.x} ${start.y}Q${control.x} ${control.y} ${end.x} ${end.y}`;
  }
</script>

<svg
  viewBox="{-WIDTH / 2} {-height / 2} {WIDTH} {height}"
  role="img"
  aria-label="Map of the team. The table of pairs lists the same."
>
  {#each drawn as pair (pair.key)}
    {const path = $derived(pathOf(pair))}
    <g
      role="presentation"
      class={["edge", focus && (involves(pair, focus) ? "lit" : "dim")]}
      data-pair={pair.key}
      onclick={() => onopen(pair)}
    >
      <title>{harmless(pairInWords(pair))}</title>
      <path class={["drawn", { indirect: pair.edge.kinds[0] === "files" }]} d={path} />
      <path class="target" d={path} />
    </g>
  {/each}
  {#each mapped as peer (peer.id)}
    {const place = $derived(places.get(peer.id))}
    <g
      role="presentation"
      class={["peer", { dim: !isNearFocus(peer.id) }]}
      data-peer={peer.id}
      transform="translate({place?.x} {place?.y})"
      onclick={() => onchoose(peer.id)}
      onpointerenter={() => (pointed = peer.id)}
      onpointerleave={() => (pointed = undefined)}
    >
      <MapPeer
        {peer}
        hasNamesake={mapped.some((other) => other !== peer && other.name === peer.name)}
        colour={colours.get(peer.id)}
        share={peer.deeds / mostDeeds}
        isChosen={peer.id === chosen}
      />
    </g>
  {/each}
</svg>
<p class="muted small">
  A larger dot has done more, and a ring means running. A dashed line means shared files only. Click
  a line for its events, or a peer for all of its lines.
  {#if peers.length > MAPPED}The map has the first {MAPPED} peers.{/if}
</p>

<style>
  svg {
    width: 100%;
    max-height: 780px;
  }

  g {
    cursor: pointer;
  }

  path {
    fill: none;
  }

  .drawn {
    stroke: var(--muted);
    stroke-width: 1.8;
  }

  .indirect {
    stroke: var(--line-strong);
    stroke-dasharray: 4 3;
    stroke-width: 1.2;
  }

  .target {
    stroke: transparent;
    stroke-width: 11;
  }

  .lit .drawn,
  .edge:hover .drawn {
    stroke: var(--accent);
  }

  .dim {
    opacity: 0.3;
  }
</style>
