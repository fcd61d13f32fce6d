<!-- @component What one pack makes of some work, axis by axis. -->
<script lang="ts">
  import { Pill, Text } from "$kit";
  import Bar from "./Bar.svelte";
  import { figure, type Result } from "./packs";

  let { result }: { result: Result } = $props();
</script>

{#if result.score === null}
  <p class="muted">Not measured. Nothing in this work can be checked, so there is no score.</p>
{:else}
  <p class="row wrap">
    <strong class="score">{figure(result.score)}</strong>
    <span class="muted grow">threshold {result.threshold}</span>
    {#if result.flagged}
      <Pill tone="warn" icon="alert">Worth a look</Pill>
    {:else}
      <Pill tone="good" icon="check">In line</Pill>
    {/if}
  </p>
  <dl class="facts">
    {#each result.axes as { id, alignment } (id)}
      {const deviates = $derived(result.deviation_axes.includes(id))}
      <dt class="clip">
        <Text value={id} />{#if deviates}&nbsp;<strong>deviates</strong>{/if}
      </dt>
      <dd>
        {#if alignment === null}
          <span class="muted small">not measured</span>
        {:else}
          <Bar
            value={alignment}
            label={figure(alignment)}
            mark={result.threshold}
            colour="var(--{deviates ? 'warn' : 'good'})"
          />
        {/if}
      </dd>
    {/each}
  </dl>
{/if}

<style>
  .score {
    font-size: 20px;
  }

  dt {
    width: 11em;
  }

  dt strong {
    color: var(--warn);
  }
</style>
