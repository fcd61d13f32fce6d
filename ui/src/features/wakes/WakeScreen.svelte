<script lang="ts">
  import { Columns, Facts, Loaded, Page, Panel, PeerLink, Seq, Time } from "$kit";
  import type { Data } from "$lib/api";
  import { harmless, timestamp } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import Compare from "../packs/Compare.svelte";
  import WakeScore from "../packs/WakeScore.svelte";
  import RecordList from "../records/RecordList.svelte";
  import Outcome from "./Outcome.svelte";

  let { wake: seq }: { wake: string } = $props();

  const report = query("wake.show", () => ({ wake: Number(seq) }));
  const title = $derived(report.data ? `A run of ${harmless(report.data.who.name)}` : "A run");

  /** Git dates a commit in whole seconds, and `until` leaves out the instant in which a run ends. */
  const during = ({ beganAt, endedAt }: Data<"wake.show">) => ({
    since: timestamp(Math.floor(Date.parse(beganAt) / 1000) * 1000),
    until: endedAt && timestamp(Date.parse(endedAt) + 1),
  });

  const commitments = query("deeds", () =>
    report.data
      ? { peer: report.data.who.id, ...during(report.data), kind: "commitment" as const, limit: 1 }
      : null,
  );

  let showsScores = $state(false);
  const list = query("pack.list", () => (showsScores ? {} : null));
</script>

<Page {title}>
  <Loaded query={report}>
    {#snippet children(wake)}
      <Columns>
        <Outcome {wake} />
        <Panel title="What it did">
          <RecordList peer={wake.who} filter={during(wake)} size={6} />
        </Panel>
        {#if commitments.data?.deeds.length}
          <Panel title="What it took on" note="commitments made in this run">
            <RecordList peer={wake.who} filter={{ ...during(wake), kind: "commitment" }} size={6} />
          </Panel>
        {/if}
        <details bind:open={showsScores}>
          <summary>How its work scores against a pack</summary>
          {#if showsScores}
            <div class="stack scores">
              <WakeScore {wake} />
              <Loaded query={list}>
                {#snippet children({ packs })}
                  <Compare {packs} from={wake.pack.id} wake={wake.seq} />
                {/snippet}
              </Loaded>
            </div>
          {/if}
        </details>
        {#snippet side()}
          <Panel title="Details">
            <dl class="facts">
              <dt>Peer</dt>
              <dd><PeerLink peer={wake.who} /></dd>
              <dt>Began</dt>
              <dd><Time at={wake.beganAt} form="dayAndTime" /> <Seq seq={wake.seq} /></dd>
              {#if wake.endedAt}
                <dt>Ended</dt>
                <dd><Time at={wake.endedAt} form="dayAndTime" /></dd>
              {/if}
              <Facts
                facts={{
                  Agent: wake.harness,
                  "Work tree": wake.worktree ?? wake.folderElsewhere,
                  Fence: String(wake.fence),
                }}
              />
            </dl>
          </Panel>
        {/snippet}
      </Columns>
    {/snippet}
  </Loaded>
</Page>

<style>
  .scores {
    margin-top: 12px;
  }
</style>
