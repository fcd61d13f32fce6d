<script lang="ts">
  let { weeks }: { weeks: number[] } = $props();

  const HEIGHT = 22;

  const peak = $derived(Math.max(1, ...weeks));
  const bar = (deeds: number, week: number) =>
    `M${week + 0.5} ${HEIGHT}v${-(deeds === 0 ? 1 : 3 + ((HEIGHT - 3) * deeds) / peak)}`;
</script>

<svg
  class="grow"
  viewBox="0 0 {Math.max(1, weeks.length)} {HEIGHT}"
  height={HEIGHT}
  preserveAspectRatio="none"
  role="img"
>
  <title>Work a week, up to its last active week: {weeks.join(", ") || "none yet"}</title>
  <path d={weeks.map(bar).join("")} />
</svg>

<style>
  path {
    stroke: light-dark(#a9b4c4, #46546a);
    stroke-width: 0.7;
  }
</style>
