<script lang="ts">
  import { Icon, Loaded, Panel } from "$kit";
  import { number } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { scope } from "$lib/scope.svelte";
  import { act } from "$lib/task.svelte";
  import AttentionRow from "./AttentionRow.svelte";

  const GLANCE = 4;
  const UNFOLDED = 100;

  let limit = $state(GLANCE);
  const list = query("attention", () => ({ ...scope, limit, asOf: moment.asOf }));
  const total = $derived(list.data?.total ?? 0);
</script>

<Panel title="Needs a look" note={total > 0 ? number(total) : undefined} bare>
  {#snippet actions()}
    {#if total > GLANCE}
      <button class="quiet" onclick={() => (limit = limit === GLANCE ? UNFOLDED : GLANCE)}>
        {limit === GLANCE ? "Show more" : "Show fewer"}
      </button>
    {/if}
    {#if total > 1 && moment.live}
      <button class="quiet" onclick={() => act("acknowledge", { ...scope, all: true })}>
        Acknowledge all
      </button>
    {/if}
  {/snippet}
  <Loaded query={list}>
    {#snippet children({ items })}
      <ul class="surface rows">
        {#each items as item (`${item.kind} ${item.seq} ${item.target}`)}
          <AttentionRow {item} />
        {:else}
          <li class="muted"><Icon name="check" /> Nothing has lapsed or gone stale.</li>
        {/each}
        {#if total > items.length}
          <li class="muted small">{number(total - items.length)} more</li>
        {/if}
      </ul>
    {/snippet}
  </Loaded>
</Panel>

<style>
  ul {
    padding: 1px 16px;
  }
</style>
