<!-- @component What an erasure leaves, and what it cannot reach. -->
<script lang="ts">
  import { Seq, Text } from "$kit";
  import { count } from "$lib/format";
  import { erasing, type Report } from "./erasing.svelte";

  let { report, erased = false }: { report: Report; erased?: boolean } = $props();

  const { events, seqs, config, repositories } = $derived(report.mentions);
</script>

{#if events > 0}
  <div class="row wrap">
    {#if report.subjects.length > 0}
      <p>Named in {count(events, "event")} of others, which this leaves alone:</p>
    {:else}
      <p>The same words are in {count(events, "event")} besides, which this leaves alone:</p>
    {/if}
    {#each seqs as seq (seq)}<Seq {seq} />{/each}
    {#if erased}<button onclick={() => erasing.events(seqs)}>Erase those too…</button>{/if}
  </div>
{/if}
{#each repositories as name (name)}
  <p>The repository <Text value={name} quoted /> keeps its name, which is the project's.</p>
{/each}
{#if config}<p><code>config.toml</code> holds it too. Edit it by hand.</p>{/if}
<div class="muted small">
  <h3>Out of reach</h3>
  <ul>
    {#each report.outOfReach as place (place)}<li>{place}</li>{/each}
  </ul>
</div>

<style>
  ul {
    padding-left: 18px;
    list-style: disc;
  }
</style>
