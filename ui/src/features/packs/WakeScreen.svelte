<script lang="ts">
  import { Columns, Loaded, Page, Panel, PeerLink, Pill, Seq, Text, Time } from "$kit";
  import type { Data } from "$lib/api";
  import { query } from "$lib/query.svelte";
  import StatePill from "../peers/StatePill.svelte";
  import RecordList from "../records/RecordList.svelte";
  import Compare from "./Compare.svelte";
  import Measured from "./Measured.svelte";
  import Verdict from "./Verdict.svelte";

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
            {#each Object.entries(details) as [name, value] (name)}
              {#if value}<dt>{name}</dt>
                <dd><Text {value} /></dd>{/if}
            {/each}
          </dl>
        </Panel>
        <Panel title="What it did">
          <RecordList peer={wake.who} filter={during(wake)} size={6} />
        </Panel>
        <Panel title="What it took on" note="commitments made in this wake">
          <RecordList peer={wake.who} filter={{ ...during(wake), kind: "commitment" }} size={6} />
        </Panel>
        <Panel title="Its work" note="advice about this work, not about the peer">
          <p class="row wrap">
            Checked against <span class="mono" title={wake.pack.digest}>
              <Text value={wake.pack.id} />
            </span>
            {#if !wake.pack.ratified}<Pill tone="warn" icon="alert">ratified: false</Pill>{/if}
            {#if wake.result}<Seq seq={wake.result.seq} />{/if}
          </p>
          {#if wake.result}
            <Verdict result={wake.result} />
            {#if wake.result.score !== null}<Measured
                measurements={wake.result.measurements}
              />{/if}
          {:else}
            <p class="muted">It is scored when it ends.</p>
          {/if}
        </Panel>
        {#snippet side()}
          <Loaded query={list}>
            {#snippet children({ packs })}<Compare
                {packs}
                from={wake.pack.id}
                wake={wake.seq}
              />{/snippet}
          </Loaded>
        {/snippet}
      </Columns>
    {/snippet}
  </Loaded>
</Page>
