<!-- @component A claim with its state, source, observation, TTL, next action and tier. -->
<script lang="ts">
  import { Text, Time } from "$kit";
  import { harmless } from "$lib/format";
  import { isOwnWord, isRedacted, shortSource, type Claim } from "./claim";
  import CheckOutput from "./CheckOutput.svelte";
  import ClaimDialog from "./ClaimDialog.svelte";
  import Freshness from "./Freshness.svelte";

  interface Props {
    claim: Claim;
    /** Keeps what was read for its tooltip, unless that refutes the claim. */
    brief?: boolean;
    /** Shows the end of a failing check's output. The dialog always has all of it. */
    withOutput?: boolean;
  }

  let { claim, brief = false, withOutput = false }: Props = $props();

  const OUTPUT_LINES = 8;

  let open = $state(false);
  const finding = $derived(isRedacted(claim) ? null : (claim.reason ?? claim.reading));
  const inFull = $derived(`${claim.sourceAuthority}\n${finding ?? ""}`);
</script>

{#snippet terms()}
  {claim.reading ? "read" : "said"}
  <Time at={claim.observedAt} /> · TTL {claim.freshnessTtl} · {claim.privacyTier}
{/snippet}

<div class={["badge", { refuted: claim.refuted }]} data-claim={claim.id} data-state={claim.state}>
  <div class="row">
    <button class="plain" title="Show this claim in full" onclick={() => (open = true)}>
      <span class="clamp"><Text value={isRedacted(claim) ? "Private claim" : claim.text} /></span>
    </button>
    <Freshness {claim} />
  </div>
  <div class="muted small provenance">
    {#if brief}
      {#if claim.refuted && finding}<p class="clamp"><Text value={finding} /></p>{/if}
      <p class="clip" title={harmless(inFull)}>
        {claim.sourceAuthority.split(":")[0]} · {@render terms()}
      </p>
    {:else}
      <p class="clip" title={harmless(inFull)}>
        <Text value={shortSource(claim)} />{#if finding && !isOwnWord(claim)}: <Text
            value={finding}
          />{/if}
      </p>
      <p class="clip">{@render terms()}</p>
    {/if}
    <p class="clip">next: <Text value={claim.ownerOrNextAction} /></p>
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
    margin-bottom: 2px;
  }

  .provenance {
    display: flex;
    flex-wrap: wrap;
    column-gap: 20px;
  }

  button.plain {
    white-space: normal;
  }

  [data-state="stale"]:not(.refuted) .clamp,
  [data-state="closed"] .clamp {
    color: var(--muted);
  }
</style>
