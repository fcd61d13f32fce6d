<!-- @component How a run ended, and what it left behind. -->
<script lang="ts">
  import { Facts, Panel, Seq, Text, Time } from "$kit";
  import type { Data } from "$lib/api";
  import { duration } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import SeeChanges from "../changes/SeeChanges.svelte";
  import StatePill from "../peers/StatePill.svelte";

  let { wake }: { wake: Data<"wake.show"> } = $props();

  const card = query("peer.show", () => ({ peer: wake.who.id }));
  /** A later run may have moved the branch on. */
  const isLatest = $derived(card.data?.wake?.seq === wake.seq);
  const end = $derived(wake.endedAt ? Date.parse(wake.endedAt) : moment.now);
  const length = $derived(duration(end - Date.parse(wake.beganAt)));
</script>

<Panel title={wake.endedAt ? "How it ended" : "How it stands"}>
  {#snippet actions()}
    {#if isLatest && wake.repository && wake.worktree}<SeeChanges peer={wake.who} />{/if}
  {/snippet}
  <p class="row wrap">
    <StatePill peer={wake} ofRun />
    {#if wake.endedAt}
      <span><Time at={wake.endedAt} />, after {length}.</span>
    {:else}
      <span>for {length}.</span>
    {/if}
    {#if wake.reason}<Text value={wake.reason} />{/if}
    <Seq seq={wake.stateSeq} />
  </p>
  <dl class="facts">
    {#if wake.unanswered}
      <dt>It stopped on</dt>
      <dd>
        {wake.unanswered.reason === "error"
          ? "An error"
          : "A question"}{#if wake.unanswered.detail}:
          <Text value={wake.unanswered.detail} />{/if}
        <Seq seq={wake.unanswered.seq} />
      </dd>
    {/if}
    {#if wake.left}
      <dt>It left</dt>
      <dd>{wake.left.summary ?? "Nothing open"} <Seq seq={wake.left.seq} /></dd>
      <Facts facts={{ Unsaved: wake.left.files.join(", ") }} />
    {/if}
    <Facts
      facts={{ "It was asked": wake.task, "It last said": wake.lastSaid, Branch: wake.branch }}
    />
  </dl>
</Panel>
