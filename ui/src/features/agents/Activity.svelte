<!-- @component Where an awake peer works, and whether it is working or waiting, since when. -->
<script lang="ts">
  import { Pill, Text } from "$kit";
  import type { Card } from "$lib/features";
  import { age, exactTime, harmless } from "$lib/format";
  import { inspector } from "$lib/inspector.svelte";
  import { moment } from "$lib/moment.svelte";
  import { folderName } from "./connect.svelte";

  let { peer }: { peer: Card } = $props();

  const LOOKS = {
    working: { label: "Working", tone: "info", icon: "right" },
    waiting: { label: "Waiting for you", tone: "warn", icon: "clock" },
    unknown: { label: "Activity unknown", tone: "unsure", icon: undefined },
  } as const;

  const claim = $derived(peer.activityClaim);
  const source = $derived(
    claim
      ? `${claim.reason ?? claim.reading}. Observed ${exactTime(claim.observedAt)}, TTL ${claim.freshnessTtl}`
      : "No hook reports on this wake",
  );
  /** A work tree is often named after its repository or its branch, and is then said once. */
  const place = $derived(
    new Set(
      [peer.repository, peer.worktree && folderName(peer.worktree), peer.branch].filter(
        (name): name is string => !!name,
      ),
    ),
  );
  const inFull = $derived(
    Object.entries({ Repository: peer.repository, "Work tree": peer.worktree, Branch: peer.branch })
      .flatMap(([what, name]) => (name ? `${what}: ${name}` : []))
      .join("\n"),
  );
</script>

{#if peer.activity && peer.activitySince}
  {const { label, ...look } = $derived(LOOKS[peer.activity])}
  <div class="row wrap small activity" data-activity={peer.activity}>
    <button
      class="plain"
      title={harmless(source)}
      onclick={() => (inspector.seq = claim?.stateSeq ?? peer.wake?.seq)}
    >
      <Pill {...look}>{label}</Pill>
    </button>
    <time class="muted" datetime={peer.activitySince} title="Since {exactTime(peer.activitySince)}">
      for {age(moment.now - Date.parse(peer.activitySince))}
    </time>
    {#if peer.readOnlyRuns}
      <Pill tone="warn" title="Another run of this peer can read the record, but not add to it">
        +{peer.readOnlyRuns} read-only
      </Pill>
    {/if}
    {#if place.size > 0}
      <p class="mono muted clip" title={harmless(inFull)}>
        {#each place as name, index (name)}{index ? " › " : ""}<Text value={name} />{/each}
      </p>
    {/if}
  </div>
{/if}

<style>
  .activity {
    gap: 4px 8px;
  }

  p {
    flex: 1 1 180px;
  }
</style>
