<script lang="ts">
  import { Loaded, Panel } from "$kit";
  import type { Card } from "$lib/features";
  import { count } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import ClaimBadge from "./ClaimBadge.svelte";

  let { peer }: { peer: Card } = $props();

  let all = $state(false);
  const list = query("claim.list", () => ({ peer: peer.id, all, limit: 30, asOf: moment.asOf }));
</script>

<!-- A claim needs a wake, so a peer that is known only from Git has none. -->
{#if peer.wake}
  <Panel
    title="Claims"
    note="statements about the present, which go stale"
    folded={list.data?.claims.length === 0 ? "None open" : undefined}
  >
    {#snippet actions()}
      <label class="row muted small">
        <input type="checkbox" bind:checked={all} /> Closed and long-stale too
      </label>
    {/snippet}
    <Loaded query={list}>
      {#snippet children({ claims, omitted })}
        <ul class="rows">
          {#each claims as claim (claim.id)}
            <li><ClaimBadge {claim} withOutput /></li>
          {:else}
            <li class="muted">It has no open claim.</li>
          {/each}
        </ul>
        {#if omitted > 0}<p class="muted small">{count(omitted, "older claim")} left out</p>{/if}
      {/snippet}
    </Loaded>
  </Panel>
{/if}
