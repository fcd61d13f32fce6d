<script lang="ts">
  import { Pill } from "$kit";
  import { age, duration } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { refresh } from "$lib/query.svelte";
  import { failure, wasNotReached, type Claim } from "./claim";

  let { claim }: { claim: Claim } = $props();

  const WARNING = { tone: "warn", icon: "alert" } as const;
  const RETRY_MS = 5000;

  // A source that was too slow leaves no event, so nothing else would make the page read again.
  $effect(() => {
    if (!wasNotReached(claim)) return;
    const retry = setTimeout(refresh, RETRY_MS);
    return () => clearTimeout(retry);
  });
</script>

{#if claim.state === "fresh"}
  <!-- An overlap that holds is no good news. -->
  {const look = $derived(claim.aspect === "overlap" ? WARNING : { tone: "good" as const })}
  <Pill
    {...look}
    title="For {duration(moment.until(claim.expiresAt))} more, unless its source changes"
  >
    Fresh
  </Pill>
{:else if claim.refuted}
  <Pill tone="bad" icon="cross" title="Its source spoke against it">{failure(claim)}</Pill>
{:else if claim.state === "stale"}
  <Pill
    tone="warn"
    icon="clock"
    title="For {age(moment.now - Date.parse(claim.staleSince ?? claim.expiresAt))}"
  >
    Stale
  </Pill>
{:else if claim.state === "unverified"}
  <Pill tone="unsure" title="No read of a source backs it">Unverified</Pill>
{:else}
  <Pill>Closed</Pill>
{/if}
