<!-- @component What was said to an agent or by it. A long one is folded to its first lines. -->
<script lang="ts">
  import { RunSection, Text } from "$kit";
  import { clockTime, day, dayAndTime } from "$lib/format";
  import { moment } from "$lib/moment.svelte";

  let { title, text, at }: { title: string; text: string; at?: string | null } = $props();

  const SHORT = { letters: 260, lines: 5 };

  let unfolded = $state(false);
  const isLong = $derived(text.length > SHORT.letters || text.split("\n").length > SHORT.lines);
  const when = $derived.by(() => {
    if (!at) return undefined;
    return day(at) === day(moment.now) ? clockTime(at) : dayAndTime(at);
  });
</script>

<RunSection {title} note={when}>
  <p class={{ clamp: isLong && !unfolded }}><Text value={text} /></p>
  {#if isLong}
    <button class="plain" aria-expanded={unfolded} onclick={() => (unfolded = !unfolded)}>
      <span class="muted small">{unfolded ? "Show less" : "Show all"}</span>
    </button>
  {/if}
</RunSection>

<style>
  p {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .clamp {
    -webkit-line-clamp: 5;
    line-clamp: 5;
  }
</style>
