<!-- @component A peer's latest runs as the agents' logs tell them, each with its task and its cost. -->
<script lang="ts">
  import { Panel, Text, Time } from "$kit";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { href } from "$lib/router.svelte";
  import { cost } from "./usage";

  let { peer }: { peer: string } = $props();

  // Usage is not kept for past moments.
  const usage = query("usage", () => (moment.live ? { peer, by: "run" as const, limit: 5 } : null));
</script>

{#if moment.live && usage.data?.rows.length}
  <Panel title="From its logs" note="runs with their estimated cost, newest first">
    <ul class="rows">
      {#each usage.data.rows as run (run.key)}
        <li class="row">
          {#if run.key && run.lastAt}
            <a class="link mono muted" href={href("runs", run.key)} title="Open this run">
              <Time at={run.lastAt} form="dayAndTime" />
            </a>
          {/if}
          <p class="grow clamp"><Text value={run.task?.text ?? run.harness ?? ""} /></p>
          <span class="muted">{cost(run)}</span>
        </li>
      {/each}
    </ul>
    {#if usage.data.more}
      <a class="link muted small" href={href("usage")}>Earlier runs are under Usage</a>
    {/if}
  </Panel>
{/if}
