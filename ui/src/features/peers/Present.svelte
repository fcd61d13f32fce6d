<!-- @component What a peer is on now, or where its last run stopped. It has the side panel's parts. -->
<script lang="ts">
  import { Panel, Slots, Text, Time } from "$kit";
  import { contributions, type Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { href } from "$lib/router.svelte";
  import SeeChanges from "../changes/SeeChanges.svelte";

  let { peer, wake }: { peer: Card; wake: NonNullable<Card["wake"]> } = $props();

  /** This page says these in places of its own. */
  const ELSEWHERE = ["claims", "usage"];

  const sections = contributions("runSections").filter(({ id }) => !ELSEWHERE.includes(id));
  const report = query("wake.show", () => (wake.endedAt ? { wake: wake.seq } : null));
  const left = $derived(report.data?.left?.summary);
</script>

<Panel title={wake.endedAt ? "Where it stopped" : "Now"}>
  {#snippet actions()}
    {#if moment.live && wake.repository && wake.worktree}<SeeChanges {peer} />{/if}
    <a class="button" href={href("wakes", wake.seq)}>
      {wake.endedAt ? "Open its last run" : "Open this run"}
    </a>
  {/snippet}
  <p>
    {#if wake.endedAt}
      Its last run {wake.state === "lapsed" ? "crashed" : "ended"}
      <Time at={wake.endedAt} />{left ? `, with ${left}` : ""}.
      {#if wake.state === "dormant" && wake.reason}<Text value={wake.reason} quoted />{/if}
    {:else}
      This run began <Time at={wake.beganAt} />.
    {/if}
  </p>
  <div class="sections"><Slots slots={sections} props={{ peer }} /></div>
</Panel>

<style>
  .sections {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(300px, 100%), 1fr));
    align-items: start;
    gap: 14px 28px;
  }

  .sections:not(:has(:global(*))) {
    display: none;
  }
</style>
