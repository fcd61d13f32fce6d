<script lang="ts">
  import { Loaded, Panels, Slots } from "$kit";
  import { contributions } from "$lib/features";
  import { query } from "$lib/query.svelte";
  import { sidePanel } from "$lib/side-panel.svelte";
  import RepositoryFilter from "./RepositoryFilter.svelte";

  const status = query("status", () => ({}));
</script>

<Loaded query={status}>
  {#snippet children({ peers })}
    {#if peers === 0}
      <Slots slots={contributions("firstRun")} props={{}} />
    {:else}
      <h1 class="visually-hidden">Overview</h1>
      <RepositoryFilter />
      <Panels
        screen="overview"
        slots={contributions("overviewPanels")}
        props={{}}
        sideWidth={332}
        withoutSide={sidePanel.peer !== undefined}
      />
    {/if}
  {/snippet}
</Loaded>
