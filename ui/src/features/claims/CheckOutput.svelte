<!-- @component The last lines that a failing check printed. -->
<script lang="ts">
  import { harmless } from "$lib/format";

  /** `lines` keeps only so many of the last. */
  let { output, lines }: { output: string; lines?: number } = $props();

  const shown = $derived(lines ? output.split("\n").slice(-lines).join("\n") : output);
</script>

<figure data-check-output>
  <figcaption class="muted small">The last lines of its output</figcaption>
  <!-- It scrolls, so the keyboard must be able to reach it. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div role="group" aria-label="Output" tabindex="0"><pre dir="ltr">{harmless(shown)}</pre></div>
</figure>

<style>
  figure {
    margin: 6px 0 0;
  }

  /* Reversed, so that it opens at the end, where the failure is. */
  div {
    display: flex;
    flex-direction: column-reverse;
    max-height: 240px;
    margin-top: 4px;
    overflow-y: auto;
  }

  pre {
    flex: none;
    margin: 0;
  }
</style>
