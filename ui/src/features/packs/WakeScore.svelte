<!-- @component What a wake's own pack made of its work. -->
<script lang="ts">
  import { Panel, Pill, Seq, Text } from "$kit";
  import type { Data } from "$lib/api";
  import { number } from "$lib/format";
  import Measured from "./Measured.svelte";
  import Verdict from "./Verdict.svelte";

  let { wake }: { wake: Data<"wake.show"> } = $props();

  const { pack, result } = $derived(wake);
</script>

<Panel title="Its work" note="advice about this work, not about the peer">
  <p class="row wrap">
    Checked against <span class="mono" title={pack.digest}><Text value={pack.id} /></span>
    {#if !pack.ratified}<Pill tone="warn" icon="alert">ratified: false</Pill>{/if}
    {#if result}<Seq seq={result.seq} />{/if}
  </p>
  {#if result}
    <Verdict {result} />
    {#if result.shortfalls.length}
      <ul class="rows" aria-label="What fell short">
        {#each result.shortfalls as { seq, fact, text, reason } (`${seq} ${fact}`)}
          <li class="row">
            <div class="grow">
              <p class="clamp"><Text value={text} /></p>
              <p class="muted small">{reason}</p>
            </div>
            <Seq {seq} />
          </li>
        {/each}
      </ul>
    {/if}
    {#if result.shortfallsOmitted}
      <p class="muted small">And {number(result.shortfallsOmitted)} more that fell short.</p>
    {/if}
    {#if result.score !== null}<Measured measurements={result.measurements} />{/if}
  {:else}
    <p class="muted">It is scored when it ends.</p>
  {/if}
</Panel>
