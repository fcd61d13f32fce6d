<!-- @component When an agent was working in the last six hours. -->
<script lang="ts">
  import { moment } from "$lib/moment.svelte";
  import { shares, SLOTS, type Stretch } from "./rows";

  let { worked }: { worked: Stretch[] } = $props();

  const HEIGHT = 18;
  const SHORTEST = 4;

  const quarters = $derived(shares(worked, moment.now));
  const minutes = $derived(Math.round(15 * quarters.reduce((sum, share) => sum + share, 0)));

  function bar(share: number, index: number) {
    if (share === 0) return "";
    return `M${3 * index + 1} ${HEIGHT}v${-Math.round(SHORTEST + (HEIGHT - SHORTEST) * share)}`;
  }
</script>

<svg width={3 * SLOTS} height={HEIGHT} role="img">
  <title>It worked for about {minutes} min of the last six hours</title>
  <path class="ground" d="M0 {HEIGHT - 1}h{3 * SLOTS}" />
  <path d={quarters.map(bar).join("")} />
</svg>

<style>
  path {
    stroke: var(--series-0);
    stroke-width: 2;
  }

  .ground {
    stroke: var(--line-strong);
    stroke-dasharray: 2 1;
  }
</style>
