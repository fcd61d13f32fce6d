<!-- @component A peer's most pressing claims, each with its state and age. The rest is one click away. -->
<script lang="ts">
  import { Icon, Text } from "$kit";
  import type { Card } from "$lib/features";
  import { age, count, harmless, relative } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { sidePanel } from "$lib/side-panel.svelte";
  import { inBrief, type Claim } from "./claim";
  import ClaimDialog from "./ClaimDialog.svelte";

  let { peer }: { peer: Card } = $props();

  /** A second badge shows if the two labels together are no longer than this. */
  const LETTERS = 19;
  const URGENCY = ["bad", "warn", "unsure", "good", "neutral"];

  let opened = $state<string>();

  const chips = $derived(
    peer.claims
      // A row counts commits and uncommitted files in words of its own.
      .filter(({ aspect }) => aspect !== "branch" && aspect !== "uncommitted")
      .map((claim) => ({ claim, ...inBrief(claim) }))
      .toSorted((a, b) => URGENCY.indexOf(a.tone) - URGENCY.indexOf(b.tone)),
  );
  const shown = $derived.by(() => {
    const pair = chips.slice(0, 2);
    const fits = pair.map(({ label }) => label).join("").length <= LETTERS;
    return fits ? pair : chips.slice(0, 1);
  });
  const more = $derived(chips.length - shown.length + peer.claimsOmitted);
  const hidesTrouble = $derived(["bad", "warn"].includes(chips[shown.length]?.tone ?? ""));
  const inDialog = $derived(peer.claims.find(({ id }) => id === opened));

  /** "6m", as there is no room for "6 min ago". */
  function briefAge({ observedAt }: Claim) {
    return age(moment.now - Date.parse(observedAt))
      .replace("<1 min", "now")
      .replace(/ (\w)\w*/, "$1");
  }
</script>

{#each shown as { claim, label, tone, icon } (claim.id)}
  <button
    class="chip"
    data-node="card.stale-badges"
    data-claim={claim.id}
    data-state={claim.state}
    data-tone={tone}
    style:--tone="var(--{tone}, var(--muted))"
    title="{harmless(claim.text)}, as of {relative(claim.observedAt, moment.now)}"
    onclick={() => (opened = claim.id)}
  >
    {#if icon}<Icon name={icon} />{/if}
    <span class="clip"><Text value={label} /></span>
    <span class="age">{briefAge(claim)}</span>
  </button>
{/each}
{#if more > 0}
  <button
    class="plain more"
    aria-label={count(more, "more claim")}
    onclick={() => sidePanel.open(peer.id, "claims")}
  >
    <span class={["small", hidesTrouble ? "trouble" : "muted"]}>
      +{more}{#if hidesTrouble}<Icon name="alert" />{/if}
    </span>
  </button>
{/if}
{#if inDialog}<ClaimDialog claim={inDialog} onclose={() => (opened = undefined)} />{/if}

<style>
  button {
    position: relative;
  }

  button.more {
    flex: none;
  }

  .chip {
    flex: 0 1 auto;
    gap: 4px;
    min-width: 0;
    min-height: 0;
    padding: 0 7px;
    border-color: transparent;
    border-radius: 99px;
    background: color-mix(in srgb, var(--tone) 13%, var(--panel));
    color: var(--tone);
    font: 550 11.5px/16px var(--sans);
  }

  /* Good news stays quiet, so that the eye finds the bad. */
  .chip:is([data-tone="good"], [data-tone="unsure"], [data-tone="neutral"]) {
    border-color: var(--line-strong);
    background: none;
    color: var(--muted);
    font-weight: 450;
  }

  .trouble {
    color: var(--warn);
  }

  .chip:is([data-tone="good"], [data-tone="neutral"]) {
    border-color: var(--line);
  }

  .chip[data-tone="good"] :global(svg) {
    color: var(--good);
  }

  .chip[data-tone="unsure"] {
    border-style: dashed;
  }

  .age {
    font-size: 10.5px;
    font-weight: 400;
  }
</style>
