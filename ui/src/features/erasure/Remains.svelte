<!-- @component What an erasure leaves, and what it cannot reach. -->
<script lang="ts">
  import { Seq } from "$kit";
  import { count } from "$lib/format";
  import { erasing, type Report } from "./erasing.svelte";

  let { report, erased = false }: { report: Report; erased?: boolean } = $props();

  const { events, seqs, config } = $derived(report.mentions);
</script>

{#if events > 0}
  <div class="row wrap">
    <p>Named in {count(events, "event")} of others, which this leaves alone:</p>
    {#each seqs as seq (seq)}<Seq {seq} />{/each}
    {#if erased}<button onclick={() => erasing.events(seqs)}>Erase those too…</button>{/if}
  </div>
{/if}
{#if config}<p><code>config.toml</code> names them too. Edit it by hand.</p>{/if}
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
