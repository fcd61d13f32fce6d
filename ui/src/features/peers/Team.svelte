<!-- @component The first few cards of the roster, however large the team is. -->
<script lang="ts">
  import { Empty, Loaded, Panel } from "$kit";
  import { count } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { href } from "$lib/router.svelte";
  import { scope } from "$lib/scope.svelte";
  import PeerCard from "./PeerCard.svelte";

  const FEWEST = 12;
  const MOST = 18;
  const NOBODY = { awake: 0, lapsed: 0, total: 0, activeThisWeek: 0 };

  const roster = query("roster", () => ({ ...scope, limit: MOST, asOf: moment.asOf }));
  const { awake, lapsed, total, activeThisWeek } = $derived(roster.data ?? NOBODY);
  const shown = $derived(roster.data?.peers.slice(0, Math.max(FEWEST, activeThisWeek)) ?? []);

  const note = $derived(
    Object.entries({ awake, lapsed, dormant: total - awake - lapsed })
      .filter(([, peers]) => peers > 0)
      .map(([state, peers]) => count(peers, state, state))
      .join(" · "),
  );
</script>

<Panel
  title={activeThisWeek < shown.length ? "Most recently active" : "Active this week"}
  {note}
  bare
>
  <Loaded query={roster}>
    <div class="cards">
      {#each shown as peer (peer.id)}<PeerCard {peer} />{/each}
    </div>
    {#if total === 0}
      <Empty title="No peer had worked here by then">Choose another time or repository.</Empty>
    {:else if total > shown.length}
      <div class="surface row more">
        <span class="grow muted">
          {count(total - shown.length, "more peer")}{activeThisWeek > shown.length
            ? ""
            : ", quiet for over a week"}
        </span>
        <a class="button" href={href("peers")}>All peers</a>
      </div>
    {/if}
  </Loaded>
</Panel>

<style>
  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(264px, 1fr));
    gap: 12px;
  }

  .more {
    margin-top: 4px;
    padding: 10px 16px;
  }
</style>
