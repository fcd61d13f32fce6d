<!-- @component One run as its agent's log tells it: the task, the last answer, the commits and the cost. -->
<script lang="ts">
  import { Columns, Facts, Loaded, Page, Panel, PeerLink, Seq, Text, Time } from "$kit";
  import { harmless } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import CitedEvent from "../team/CitedEvent.svelte";
  import Totals from "./Totals.svelte";
  import type { Row } from "./usage";
  import UsageTable from "./UsageTable.svelte";

  let { run: id }: { run: string } = $props();

  const COMMITS_SHOWN = 30;

  const whole = query("usage", () => ({ run: id, by: "run" as const }));
  const byModel = query("usage", () => ({ run: id, by: "model" as const }));
  const run = $derived(whole.data?.rows[0]);
</script>

{#snippet excerpt(label: string, said: Row["task"])}
  {#if said}
    <dt>{label}</dt>
    <dd><Text value={said.text} /> <Seq seq={said.seq} /></dd>
  {/if}
{/snippet}

<Page
  title={run?.peer ? `A run of ${harmless(run.peer.name)}` : "A run"}
  note="From the agent's own log."
>
  <Loaded query={whole}>
    {#snippet children(usage)}
      {#if run}
        <Columns>
          <Panel title="Its task">
            {#if run.task || run.lastSaid}
              <dl class="facts">
                {@render excerpt("It was asked", run.task)}
                {@render excerpt("It last said", run.lastSaid)}
              </dl>
            {:else}
              <p class="muted">No excerpt of it was kept, or none is yours to read.</p>
            {/if}
          </Panel>
          {#if run.commits.length > 0}
            {const isCut = $derived(run.commits.length > COMMITS_SHOWN)}
            <Panel title="Its commits" note={isCut ? `the last ${COMMITS_SHOWN}` : undefined}>
              <ul class="rows">
                {#each run.commits.slice(-COMMITS_SHOWN) as seq (seq)}<CitedEvent {seq} />{/each}
              </ul>
            </Panel>
          {/if}
          <Totals {usage} />
          <Panel title="By model">
            <Loaded query={byModel}>
              {#snippet children({ rows })}
                <UsageTable heading="Model" {rows}>
                  {#snippet label(row: Row)}<Text value={row.key ?? "Unknown"} />{/snippet}
                </UsageTable>
              {/snippet}
            </Loaded>
          </Panel>
          {#snippet side()}
            <Panel title="Details">
              <dl class="facts">
                {#if run.peer}
                  <dt>Peer</dt>
                  <dd><PeerLink peer={run.peer} /></dd>
                {/if}
                {#if run.lastAt}
                  <dt>Last response</dt>
                  <dd><Time at={run.lastAt} form="dayAndTime" /></dd>
                {/if}
                <Facts facts={{ Agent: run.harness, Repository: run.repository }} />
              </dl>
            </Panel>
          {/snippet}
        </Columns>
      {:else}
        <p class="muted">Its counts were erased.</p>
      {/if}
    {/snippet}
  </Loaded>
</Page>
