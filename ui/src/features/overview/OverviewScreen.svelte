<script lang="ts">
  import { Columns, Loaded, Slots } from "$kit";
  import { arranged, isCollapsed } from "$lib/arrangement.svelte";
  import { contributions } from "$lib/features";
  import { query } from "$lib/query.svelte";
  import RepositoryFilter from "./RepositoryFilter.svelte";

  const status = query("status", () => ({}));
  const panels = $derived(arranged(contributions("overviewPanels")));
</script>

{#snippet column(name: "main" | "side")}
  {#each panels.filter((panel) => panel.column === name) as panel (panel.id)}
    {#if isCollapsed(panel)}
      <details><summary>{panel.title}</summary><panel.component /></details>
    {:else}
      <panel.component />
    {/if}
  {/each}
{/snippet}

<Loaded query={status}>
  {#snippet children({ peers })}
    {#if peers === 0}
      <Slots slots={contributions("firstRun")} props={{}} />
    {:else}
      <h1 class="visually-hidden">Overview</h1>
      <RepositoryFilter />
      <Columns sideWidth={290}>
        {@render column("main")}
        {#snippet side()}{@render column("side")}{/snippet}
      </Columns>
    {/if}
  {/snippet}
</Loaded>
