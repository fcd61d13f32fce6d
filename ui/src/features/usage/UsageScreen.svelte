<script lang="ts">
  import { Empty, Loaded, Page, Panel, Seq, Text, Time } from "$kit";
  import { may } from "$lib/api";
  import { DAY, sentence } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { showsSample } from "../repositories/sample";
  import Breakdown from "./Breakdown.svelte";
  import DayChart from "./DayChart.svelte";
  import { importSessions, sessionsImport } from "./importing";
  import Totals from "./Totals.svelte";
  import { CHARTED_DAYS, everyDay, startOfUtcDay, type Usage } from "./usage";
  import UsageTable from "./UsageTable.svelte";

  const MEASURES = ["cost", "tokens"] as const;

  /** In days. 0 is all time. */
  let period = $state(30);
  let measure = $state<(typeof MEASURES)[number]>("cost");

  const start = $derived(period ? startOfUtcDay(Date.now()) - (period - 1) * DAY : undefined);
  const since = $derived(start === undefined ? undefined : new Date(start).toISOString());
  const daily = query("usage", () => ({ by: "day", since, limit: CHARTED_DAYS }));
</script>

<Page title="Usage" note="The tokens that your agents have used, from their own logs.">
  {#snippet actions()}
    <select aria-label="Period" bind:value={period}>
      {#each [7, 30, 90] as days (days)}<option value={days}>Last {days} days</option>{/each}
      <option value={0}>All time</option>
    </select>
    <!-- Real sessions never go into the sample team. -->
    {#await showsSample() then isSample}
      {#if !isSample && may("import.sessions")}
        <button disabled={sessionsImport.busy} onclick={() => importSessions()}>
          Import sessions
        </button>
      {/if}
    {/await}
  {/snippet}
  {#if !moment.live}<p class="muted">Usage is shown up to now, wherever the scrubber is.</p>{/if}
  <Loaded query={daily}>
    {#snippet children(usage)}
      {#if usage.total.runs === 0}
        <div class="surface">
          <Empty title={period ? "No usage in this period" : "No usage yet"}>
            Connected agents are counted after each turn. “Import sessions” reads past runs of
            Claude Code, Codex, Gemini CLI and OpenCode.
          </Empty>
        </div>
      {:else}
        <Totals {usage} />
        <Panel title="Day by day" note={period ? "in UTC" : `in UTC, up to ${CHARTED_DAYS} days`}>
          {#snippet actions()}
            {#each MEASURES as each (each)}
              <button
                class="quiet"
                aria-pressed={measure === each}
                onclick={() => (measure = each)}
              >
                {sentence(each)}
              </button>
            {/each}
          {/snippet}
          <DayChart days={everyDay(usage.rows, start, Date.now())} {measure} />
        </Panel>
        <Breakdown {since} />
        {#if usage.landed.length > 0}
          <Panel title="Landed branches" note="all that was used on each, newest first">
            <UsageTable heading="Branch" rows={usage.landed}>
              {#snippet label(landed: Usage["landed"][number])}
                <Text value={landed.branch} />
                <span class="muted">
                  {#if landed.repository}in <Text value={landed.repository} />,{/if}
                  <Time at={landed.landedAt} />
                </span>
                <Seq seq={landed.seq} />
              {/snippet}
            </UsageTable>
            {#if usage.moreLanded}<p class="muted small">Earlier landings are left out.</p>{/if}
          </Panel>
        {/if}
      {/if}
    {/snippet}
  </Loaded>
</Page>
