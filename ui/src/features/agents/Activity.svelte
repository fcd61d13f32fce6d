<!-- @component What a running peer is doing, since when, and where. -->
<script lang="ts">
  import { Text } from "$kit";
  import type { Card } from "$lib/features";
  import { exactTime, harmless } from "$lib/format";
  import { inspector } from "$lib/inspector.svelte";
  import { folderName } from "./connect.svelte";
  import RunState from "./RunState.svelte";

  let { peer }: { peer: Card } = $props();

  const claim = $derived(peer.activityClaim);
  const source = $derived(
    claim
      ? `${claim.reason ?? claim.reading}. Seen ${exactTime(claim.observedAt)}`
      : "No hook reports on this run",
  );
  const folder = $derived(peer.worktree ?? peer.wake?.folderElsewhere);
  /** A work tree is often named after its repository or its branch, and is then said once. */
  const place = $derived(
    new Set(
      [peer.repository, folder && folderName(folder), peer.branch].filter(
        (name): name is string => !!name,
      ),
    ),
  );
  const inFull = $derived(
    Object.entries({ Repository: peer.repository, "Work tree": folder, Branch: peer.branch })
      .flatMap(([what, name]) => (name ? `${what}: ${name}` : []))
      .join("\n"),
  );
</script>

{#if peer.activity}
  <div class="row wrap activity">
    <button
      class="plain"
      title={harmless(source)}
      onclick={() => (inspector.seq = claim?.stateSeq ?? peer.wake?.seq)}
    >
      <RunState {peer} />
    </button>
    {#if place.size > 0}
      <p class="mono muted clip" title={harmless(inFull)}>
        {#each place as name, index (name)}{index ? " › " : ""}<Text value={name} />{/each}
      </p>
    {/if}
  </div>
{/if}

<style>
  .activity {
    gap: 2px 12px;
  }

  button {
    align-items: baseline;
  }
</style>
