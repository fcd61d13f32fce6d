<!-- @component The last lines that a failing check printed. -->
<script lang="ts">
  import { harmless } from "$lib/format";

  /** `lines` keeps only so many of the last. */
  let { output, lines }: { output: string; lines?: number } = $props();

  const shown = $derived(lines ? output.split("\n").slice(-lines).join("\n") : output);
</script>

<figure data-check-output>
  <figcaption class="muted small">The last lines of its output</figcaption>
  <pre dir="ltr">{harmless(shown)}</pre>
</figure>

<style>
  figure {
    margin: 6px 0 0;
  }

  pre {
    margin: 4px 0 0;
  }
</style>
