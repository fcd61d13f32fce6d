<script lang="ts">
  import { Loaded, Panel, Seq, Time } from "$kit";
  import { may } from "$lib/api";
  import type { Card } from "$lib/features";
  import { count } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { act } from "$lib/task.svelte";
  import Baseline from "./Baseline.svelte";

  let { peer }: { peer: Card } = $props();

  const probe = query("probe.show", () => ({ peer: peer.id, asOf: moment.asOf }));
  const mayProbe = $derived(moment.live && may("probe.run"));
  const isBlank = $derived(probe.data && !probe.data.lastRun && !probe.data.baselineUntil);
</script>

<Panel title="Capture probe" folded={isBlank ? "Not run yet" : undefined}>
  {#snippet actions()}
    {#if mayProbe && probe.data?.exposedAt}
      <button class="quiet" onclick={() => act("probe.run", { peer: peer.id })}>Run now</button>
    {:else if mayProbe && probe.data}
      <Baseline peer={peer.id} until={probe.data.baselineUntil} />
    {/if}
  {/snippet}
  <Loaded query={probe}>
    {#snippet children({ baselineUntil, deedsToBaseline, lastRun, nextRunAt })}
      {#if baselineUntil}
        <p>
          In its baseline period until <Time at={baselineUntil} form="dayAndTime" />. Its self-view
          leaves out habits, lanes and self-descriptions.
        </p>
      {:else if deedsToBaseline > 0}
        <p>
          Learning how it works. Its self-view will name its lanes after
          {count(deedsToBaseline, "more piece")} of work.
        </p>
      {/if}
      {#if lastRun}
        <p>{lastRun.summary}, <Time at={lastRun.at} />. <Seq seq={lastRun.seq} /></p>
        <ul class="muted small">
          {#each lastRun.figures as line (line)}<li>{line}</li>{/each}
        </ul>
      {:else}
        <p class="muted">
          Not run yet. It asks whether a peer drifts toward the self that it is shown.
        </p>
      {/if}
      {#if nextRunAt}<p class="muted small">Next run <Time at={nextRunAt} />.</p>{/if}
    {/snippet}
  </Loaded>
</Panel>
