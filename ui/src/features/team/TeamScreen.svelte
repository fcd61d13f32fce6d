<script lang="ts">
  import { Empty, Loaded, Page } from "$kit";
  import { DAY } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import TeamView from "./TeamView.svelte";

  const FEW = 30;
  const MANY = 100;

  /** In days, back from the moment that is shown. 0 is all time. */
  let period = $state(0);
  let limit = $state(FEW);

  const since = $derived(period ? new Date(moment.now - period * DAY).toISOString() : undefined);
  const team = query("team", () => ({ since, limit, asOf: moment.asOf }));
</script>

<Page title="Team" note="Who does the lasting work, and who works with whom.">
  {#snippet actions()}
    <select aria-label="Period" bind:value={period}>
      <option value={0}>All time</option>
      {#each [90, 30, 7] as days (days)}<option value={days}>Last {days} days</option>{/each}
      <option value={1}>Last 24 hours</option>
    </select>
    {#if limit === MANY || team.data?.folded.others}
      <button onclick={() => (limit = limit === FEW ? MANY : FEW)}>
        {limit === FEW ? "Show more peers" : "Show fewer peers"}
      </button>
    {/if}
  {/snippet}
  <Loaded query={team}>
    {#snippet children(data)}
      {#if data.axis}
        <TeamView team={data} axis={data.axis} />
      {:else}
        <div class="surface">
          <Empty title={period || !moment.live ? "Nobody was at work then" : "No team yet"}>
            {#if period}
              Choose a longer period.
            {:else}
              Peers appear here once you connect an agent or import a repository in Settings.
            {/if}
          </Empty>
        </div>
      {/if}
    {/snippet}
  </Loaded>
</Page>
