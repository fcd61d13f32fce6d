<!-- @component The period's usage, grouped as the operator chooses. -->
<script lang="ts">
  import { Loaded, Panel, PeerLink, Text, Time } from "$kit";
  import { count, sentence } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import { href } from "$lib/router.svelte";
  import type { Row, Usage } from "./usage";
  import UsageTable from "./UsageTable.svelte";

  let { since }: { since: string | undefined } = $props();

  const GROUPINGS: Usage["by"][] = ["peer", "model", "day", "repository", "branch", "run"];
  const PAGE = 50;

  let by = $state<Usage["by"]>("peer");
  let limit = $state(PAGE);

  const usage = query("usage", () => ({ by, since, limit }));

  function group(grouping: Usage["by"]) {
    by = grouping;
    limit = PAGE;
  }
</script>

<Panel title="Where it went">
  {#snippet actions()}
    <div class="row wrap" role="group" aria-label="Group by">
      {#each GROUPINGS as grouping (grouping)}
        <button class="quiet" aria-pressed={by === grouping} onclick={() => group(grouping)}>
          {sentence(grouping)}
        </button>
      {/each}
    </div>
  {/snippet}
  <Loaded query={usage}>
    {#snippet children(data)}
      <UsageTable heading={sentence(data.by)} rows={data.rows}>
        {#snippet label(row: Row)}
          {#if row.peer}
            <PeerLink peer={row.peer} />
          {:else if row.key}
            <Text value={row.key} />
          {:else}
            <span class="muted">Unknown</span>
          {/if}
          {#if row.key && row.harness && row.lastAt}
            <span class="muted">
              <Text value={row.harness} />,
              <a class="link" href={href("runs", row.key)} title="Open this run">
                <Time at={row.lastAt} form="dayAndTime" />
              </a>
              {#if row.commits.length > 0}· {count(row.commits.length, "commit")}{/if}
            </span>
            {#if row.task}<p class="task"><Text value={row.task.text} /></p>{/if}
          {:else if data.by === "branch" && row.repository}
            <span class="muted">in <Text value={row.repository} /></span>
          {/if}
        {/snippet}
      </UsageTable>
      {#if data.more}<p><button onclick={() => (limit += PAGE)}>Show more</button></p>{/if}
    {/snippet}
  </Loaded>
</Panel>

<style>
  .task {
    display: -webkit-box;
    overflow: hidden;
    max-width: 60ch;
    font-weight: normal;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
