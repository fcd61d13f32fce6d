<script lang="ts">
  import { Empty, Icon, Loaded, Page, Pager, Slots } from "$kit";
  import type { Request } from "$lib/api";
  import { contributions } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import AddPeer from "./AddPeer.svelte";
  import DidYouMean from "./DidYouMean.svelte";
  import PeerRow from "./PeerRow.svelte";

  type Order = NonNullable<Request<"roster">["sort"]>;

  const PAGE = 40;

  let words = $state("");
  let sort = $state<Order>("active");
  let reverse = $state(false);
  let offset = $state(0);

  const roster = query("roster", () => ({
    query: words.trim() || undefined,
    sort,
    reverse,
    offset,
    limit: PAGE,
    asOf: moment.asOf,
  }));

  const lookup = query("peer.show", () =>
    words.trim() && roster.data?.total === 0 ? { peer: words } : null,
  );

  function sortBy(order: Order) {
    reverse = sort === order && !reverse;
    sort = order;
    offset = 0;
  }
</script>

{#snippet sortable(order: Order, label: string)}
  {const ascending = $derived((order === "name") !== reverse)}
  <th
    class={[order, { number: order !== "name" }]}
    aria-sort={sort !== order ? undefined : ascending ? "ascending" : "descending"}
  >
    <button class="plain" onclick={() => sortBy(order)}>
      {label}
      {#if sort === order}<Icon name={ascending ? "up" : "down"} />{/if}
    </button>
  </th>
{/snippet}

<Page title="Peers" note="A peer is a lasting member of the team: an agent or a person.">
  {#snippet actions()}
    <input
      type="search"
      aria-label="Find a peer"
      placeholder="Name, handle or address"
      size="22"
      bind:value={words}
      oninput={() => (offset = 0)}
    />
    <AddPeer />
    <Slots slots={contributions("rosterActions")} props={{}} />
  {/snippet}
  <Loaded query={roster}>
    {#snippet children({ peers, total })}
      <div class="surface">
        {#if total === 0}
          <Empty title={words ? "No peer goes by that" : "No peers yet"}>
            <DidYouMean failure={lookup.error} />
            {words ? "Try fewer letters." : "Add one, or import a repository from the Overview."}
          </Empty>
        {:else}
          <table aria-label="Peers">
            <thead>
              <tr>
                {@render sortable("name", "Name")}
                <th class="state">State</th>
                <th class="engine">Model</th>
                <th class="weeks">Work a week</th>
                {@render sortable("deeds", "Work")}
                {@render sortable("active", "Last active")}
              </tr>
            </thead>
            <tbody>
              {#each peers as peer (peer.id)}<PeerRow {peer} />{/each}
            </tbody>
          </table>
        {/if}
      </div>
      <Pager bind:offset size={PAGE} {total} />
    {/snippet}
  </Loaded>
</Page>

<style>
  .surface {
    padding: 4px 16px;
  }

  table {
    table-layout: fixed;
  }

  .state,
  .active {
    width: 116px;
  }

  .engine {
    width: 21%;
  }

  .weeks {
    width: 15%;
  }

  .deeds {
    width: 68px;
  }

  /* In a narrow window, the names need the room more than the bars do. */
  @media (max-width: 1100px) {
    table :global(.weeks) {
      display: none;
    }
  }

  @media (max-width: 720px) {
    table :global(:is(.engine, .deeds)) {
      display: none;
    }

    .state,
    .active {
      width: 31%;
    }
  }
</style>
