<!-- @component A state in a word or two. The word carries the meaning; the tone only adds to it. -->
<script lang="ts" module>
  export type Tone = "good" | "warn" | "bad" | "info" | "neutral" | "unsure";
</script>

<script lang="ts">
  import type { Snippet } from "svelte";
  import Icon, { type IconName } from "./Icon.svelte";

  interface Props {
    tone?: Tone;
    icon?: IconName;
    title?: string;
    children: Snippet;
  }

  let { tone = "neutral", icon, title, children }: Props = $props();
</script>

<span class="pill" data-tone={tone} style:--tone="var(--{tone}, var(--muted))" {title}>
  {#if icon}<Icon name={icon} />{/if}
  {@render children()}
</span>

<style>
  .pill {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    padding: 1px 8px;
    border: 1px solid transparent;
    border-radius: 99px;
    background: color-mix(in srgb, var(--tone) 13%, var(--panel));
    color: var(--tone);
    font: 550 11.5px/16px var(--sans);
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  [data-tone="unsure"] {
    border: 1px dashed var(--muted);
    background: none;
  }
</style>
