<!-- @component A small mark that goes with words. Screen readers skip it. -->
<script lang="ts" module>
  const RING = "M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 1 0 0-11";

  const PATHS = {
    alert: "M8 2.2 14.3 13.3H1.7ZM8 6.8v2.4M8 11.3v0",
    check: "m3 8.5 3.3 3.3L13 4.8",
    clock: `${RING}M8 5v3.2l2.2 1.2`,
    cross: "m4 4 8 8m0-8-8 8",
    dashed: RING,
    diamond: "M8 2.8 13.2 8 8 13.2 2.8 8Z",
    dot: "M8 4a4 4 0 1 0 0 8a4 4 0 1 0 0-8",
    down: "m4 6 4 4 4-4",
    left: "m10 4-4 4 4 4",
    minus: "M3.5 8h9",
    pause: "M5.5 3.5v9m5-9v9",
    play: "M5 3.8v8.4L11.8 8Z",
    plus: "M3.5 8h9M8 3.5v9",
    right: "m6 4 4 4-4 4",
    ring: RING,
    search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9M10.5 10.5l3 3",
    up: "m4 10 4-4 4 4",
  };

  export type IconName = keyof typeof PATHS;
</script>

<script lang="ts">
  let { name }: { name: IconName } = $props();
</script>

<svg viewBox="0 0 16 16" aria-hidden="true" data-icon={name}><path d={PATHS[name]} /></svg>

<style>
  svg {
    flex: none;
    width: 1.05em;
    height: 1.05em;
    vertical-align: -0.15em;
    fill: none;
    stroke: currentColor;
    stroke-linecap: round;
    stroke-linejoin: round;
    stroke-width: 1.7;
  }

  [data-icon="diamond"],
  [data-icon="dot"],
  [data-icon="play"] {
    fill: currentColor;
  }

  [data-icon="dashed"] {
    stroke-dasharray: 1.6 4.16;
  }
</style>
