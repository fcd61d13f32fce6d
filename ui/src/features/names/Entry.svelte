<script lang="ts">
  import { PeerLink, Pill, Seq, Text, Time, type Tone } from "$kit";
  import type { Data } from "$lib/api";
  import { shortName, utcDay } from "$lib/format";
  import Veto from "./Veto.svelte";
  import Withdraw from "./Withdraw.svelte";

  type Entry = Data<"name.history">["entries"][number];

  let { entry, withBearer }: { entry: Entry; withBearer: boolean } = $props();

  const ACTS: Record<Entry["act"], { label: string; tone: Tone }> = {
    sketched: { label: "Proposed", tone: "neutral" },
    assented: { label: "Accepted", tone: "good" },
    declined: { label: "Declined", tone: "warn" },
    vetoed: { label: "Vetoed", tone: "bad" },
    withdrawn: { label: "Withdrawn", tone: "neutral" },
    observed: { label: "Seen", tone: "unsure" },
    recorded: { label: "Entered", tone: "unsure" },
    handle: { label: "Handle", tone: "neutral" },
  };

  const { act, name, by, reason, rename, round, stands, enteredAt } = $derived(entry);
  const byAnother = $derived(["sketched", "vetoed", "withdrawn"].includes(act));
  const prefix = $derived(act === "handle" ? "@" : "");
  // An entered day is one of UTC, which may be the day before on the local clock.
  const when = $derived(enteredAt ? utcDay(Date.parse(entry.at)) : undefined);
</script>

<li class="row" data-act={act}>
  <span class="when mono muted">
    {#if when}{when}{:else}<Time at={entry.at} form="day" />{/if}
  </span>
  <span class="act"><Pill tone={ACTS[act].tone}>{ACTS[act].label}</Pill></span>
  {#if withBearer}<span class="bearer clip"><PeerLink peer={entry.peer} /></span>{/if}
  <p class="grow clamp">
    <span class={{ borne: act === "assented" }}>{prefix}<Text value={shortName(name)} /></span>
    <span class="muted">
      {#if byAnother}by <Text value={by ?? ""} />{/if}
      {#if act === "observed"}in Git, with no recorded acceptance{/if}
      {#if enteredAt}entered later, on <Time at={enteredAt} form="day" />, with no recorded
        acceptance{/if}
      {#if reason}<Text value={reason} quoted />{/if}
      {#if rename && act === "vetoed"}
        · back to <Text value={rename.to} />
      {:else if rename}
        · was {prefix}<Text value={rename.from} />
      {/if}
    </span>
  </p>
  {#if stands && act === "sketched"}
    <Pill tone="info" title="It waits for the peer's answer">Open</Pill>
    {#if round}<Withdraw {round} quiet />{/if}
  {/if}
  {#if stands && round}<Veto {round} {name} quiet />{/if}
  <Seq seq={entry.seq} />
</li>

<style>
  li {
    flex-wrap: wrap;
    justify-content: end;
    min-height: 44px;
  }

  /* Where there is no room for both, the buttons go below the words. */
  p {
    flex-basis: 160px;
  }

  .when {
    flex: 0 0 88px;
  }

  .act {
    display: flex;
    flex: 0 0 80px;
  }

  .bearer {
    flex: 0 0 16%;
  }

  .borne {
    font-weight: 600;
  }
</style>
