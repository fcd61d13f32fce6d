<script lang="ts">
  import { Columns, Facts, Loaded, Page, Panel, PeerLink, Seq, Time } from "$kit";
  import type { Data } from "$lib/api";
  import { query } from "$lib/query.svelte";
  import Compare from "../packs/Compare.svelte";
  import WakeScore from "../packs/WakeScore.svelte";
  import StatePill from "../peers/StatePill.svelte";
  import RecordList from "../records/RecordList.svelte";

  let { wake: seq }: { wake: string } = $props();

  const report = query("wake.show", () => ({ wake: Number(seq) }));
  const list = query("pack.list", () => ({}));

  /** `until` leaves out its own instant, in which a wake may record its last deed. */
  const during = ({ beganAt, endedAt }: Data<"wake.show">) => ({
    since: beganAt,
    until: endedAt && new Date(Date.parse(endedAt) + 1).toISOString(),
  });
</script>

<Page title="Wake #{seq}">
  <Loaded query={report}>
    {#snippet children(wake)}
      {const details = $derived({
        Harness: wake.harness,
        "Work tree": wake.worktree,
        Branch: wake.branch,
        Reason: wake.reason,
      })}
      <Columns>
        <Panel title="Its lease">
          <dl class="facts">
            <dt>Peer</dt>
            <dd><PeerLink peer={wake.who} /></dd>
            <dt>State</dt>
            <dd><StatePill peer={wake} /> under fence {wake.fence}</dd>
            <dt>Began</dt>
            <dd><Time at={wake.beganAt} form="dayAndTime" /> <Seq seq={wake.seq} /></dd>
            {#if wake.endedAt}
              <dt>Ended</dt>
              <dd><Time at={wake.endedAt} form="dayAndTime" /> <Seq seq={wake.stateSeq} /></dd>
            {/if}
            <Facts facts={details} />
          </dl>
        </Panel>
        <Panel title="What it did">
          <RecordList peer={wake.who} filter={during(wake)} size={6} />
        </Panel>
        <Panel title="What it took on" note="commitments made in this wake">
          <RecordList peer={wake.who} filter={{ ...during(wake), kind: "commitment" }} size={6} />
        </Panel>
        <WakeScore {wake} />
        {#snippet side()}
          <Loaded query={list}>
            {#snippet children({ packs })}
              <Compare {packs} from={wake.pack.id} wake={wake.seq} />
            {/snippet}
          </Loaded>
        {/snippet}
      </Columns>
    {/snippet}
  </Loaded>
</Page>
