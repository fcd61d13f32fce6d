<script lang="ts">
  import { count } from "$lib/format";
  import Bar from "./Bar.svelte";
  import { COMPONENTS, figure, type Measurements } from "./packs";

  let { measurements }: { measurements: Measurements } = $props();
</script>

<table aria-label="What was measured">
  <thead><tr><th>How much of the work…</th><th>Share</th><th class="number">Out of</th></tr></thead>
  <tbody>
    {#each COMPONENTS as { key, name, meaning }, index (key)}
      {const measure = $derived(measurements[key])}
      <tr>
        <th scope="row">{meaning} <span class="muted small">{name}</span></th>
        {#if measure}
          <td>
            <Bar
              value={measure.share}
              label={figure(measure.share)}
              colour="var(--series-{index})"
            />
          </td>
          <td class="number muted">{count(measure.pieces, "piece")}</td>
        {:else}
          <td class="muted" colspan="2">applies to none of it</td>
        {/if}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  td:first-of-type {
    width: 34%;
  }
</style>
