<!-- @component A claim with its state and age. Its source, TTL and tier are one click away. -->
<script lang="ts">
  import { Text, Time } from "$kit";
  import { harmless } from "$lib/format";
  import { callsForAction, isOwnWord, isRedacted, shortSource, type Claim } from "./claim";
  import CheckOutput from "./CheckOutput.svelte";
  import ClaimDialog from "./ClaimDialog.svelte";
  import Freshness from "./Freshness.svelte";

  interface Props {
    claim: Claim;
    /** Shows the end of a failing check's output. The dialog always has all of it. */
    withOutput?: boolean;
  }

  let { claim, withOutput = false }: Props = $props();

  const OUTPUT_LINES = 8;

  let open = $state(false);
  const isOwn = $derived(!claim.aspect);
  /** Why it is not fresh. Of a claim on the peer's word, its source says as much. */
  const reason = $derived(isRedacted(claim) || isOwnWord(claim) ? null : claim.reason);
</script>

<div class={["badge", { refuted: claim.refuted }]} data-claim={claim.id} data-state={claim.state}>
  <div class="row">
    <button class="plain" title="Show this claim in full" onclick={() => (open = true)}>
      <span class="clamp"><Text value={isRedacted(claim) ? "Private claim" : claim.text} /></span>
    </button>
    <Freshness {claim} />
  </div>
  <div class="muted small">
    <p class="clamp" title={harmless(`${claim.sourceAuthority}\n${claim.reading ?? ""}`)}>
      {claim.reading ? "Checked" : "Said"}
      <Time at={claim.observedAt} />
      {#if isOwn}· <Text value={shortSource(claim)} />{/if}
      {#if reason}· <Text value={reason} />{/if}
    </p>
    {#if callsForAction(claim) && !isRedacted(claim) && claim.state !== "closed"}
      <p class="clip">Next: <Text value={claim.ownerOrNextAction} /></p>
    {/if}
  </div>
  {#if withOutput && claim.refuted && claim.output}
    <CheckOutput output={claim.output} lines={OUTPUT_LINES} />
  {/if}
</div>
{#if open}<ClaimDialog {claim} onclose={() => (open = false)} />{/if}

<style>
  .row {
    align-items: start;
    justify-content: space-between;
  }

  button.plain {
    white-space: normal;
  }

  [data-state="stale"]:not(.refuted) button,
  [data-state="closed"] button {
    color: var(--muted);
  }
</style>
