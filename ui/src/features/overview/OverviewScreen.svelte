<script lang="ts">
  import { Columns, Loaded, Panels, Slots } from "$kit";
  import { contributions } from "$lib/features";
  import { query } from "$lib/query.svelte";
  import RepositoryFilter from "./RepositoryFilter.svelte";

  const status = query("status", () => ({}));
  const panels = (column: "main" | "side") =>
    contributions("overviewPanels").filter((panel) => panel.column === column);
</script>

<Loaded query={status}>
  {#snippet children({ peers })}
    {#if peers === 0}
      <Slots slots={contributions("firstRun")} props={{}} />
    {:else}
      <h1 class="visually-hidden">Overview</h1>
      <RepositoryFilter />
      <Columns sideWidth={290}>
        <Panels screen="overview" slots={panels("main")} props={{}} />
        {#snippet side()}<Panels screen="overview" slots={panels("side")} props={{}} />{/snippet}
      </Columns>
    {/if}
  {/snippet}
</Loaded>
