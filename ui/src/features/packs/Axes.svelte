<script lang="ts">
  import { Text } from "$kit";
  import Bar from "./Bar.svelte";
  import { COMPONENTS, type Pack } from "./packs";

  let { axes }: { axes: Pack["axes"] } = $props();

  const heaviest = $derived(Math.max(...axes.map((axis) => axis.weight)) || 1);
</script>

<table aria-label="Axes">
  <thead>
    <tr>
      <th class="name">Axis</th>
      <th>Weight</th>
      {#each COMPONENTS as { name, meaning } (name)}
        <th title="How much it cares that the work {meaning}">{name}</th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each axes as axis (axis.id)}
      <tr>
        <th scope="row">
          <p class="clip"><Text value={axis.name} clip /></p>
          {#if axis.note}<p class="muted small clamp"><Text value={axis.note} /></p>{/if}
        </th>
        <td>
          <Bar
            value={axis.weight / heaviest}
            label={String(axis.weight)}
            colour="var(--series-rest)"
          />
        </td>
        {#each axis.direction as part, index (index)}
          <td><Bar signed value={part} label={String(part)} colour="var(--series-{index})" /></td>
        {/each}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    table-layout: fixed;
  }

  .name {
    width: 34%;
  }
</style>
