<script lang="ts">
  import { PeerLink, Pill, Seq, Text, Time, type Tone } from "$kit";
  import type { Data } from "$lib/api";
  import { sentence, shortName } from "$lib/format";
  import Veto from "./Veto.svelte";

  type Entry = Data<"name.history">["entries"][number];

  let { entry, withBearer }: { entry: Entry; withBearer: boolean } = $props();

  const TONES: Record<Entry["act"], Tone> = {
    sketched: "neutral",
    assented: "good",
    declined: "warn",
    vetoed: "bad",
    observed: "unsure",
  };

  const { act, name, by, reason, rename, round, stands } = $derived(entry);
  const byAnother = $derived(act === "sketched" || act === "vetoed");
</script>

<li class="row" data-act={act}>
  <span class="when mono muted"><Time at={entry.at} form="day" /></span>
  <span class="act"><Pill tone={TONES[act]}>{sentence(act)}</Pill></span>
  {#if withBearer}<span class="bearer clip"><PeerLink peer={entry.peer} /></span>{/if}
  <p class="grow clamp">
    <span class={{ borne: act === "assented" }}><Text value={shortName(name)} /></span>
    <span class="muted">
      {#if byAnother}by <Text value={by ?? ""} />{/if}
      {#if act === "observed"}seen in Git, with no recorded assent{/if}
      {#if reason}<Text value={reason} quoted />{/if}
      {#if rename && act === "vetoed"}
        · back to <Text value={rename.to} />
      {:else if rename}
        · was <Text value={rename.from} />
      {/if}
    </span>
  </p>
  {#if stands && act === "sketched"}
    <Pill tone="info" title="It waits for its bearer's answer">Open</Pill>
  {/if}
  {#if stands && round}<Veto {round} {name} quiet />{/if}
  <Seq seq={entry.seq} />
</li>

<style>
  li {
    min-height: 44px;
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
