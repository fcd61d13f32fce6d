<!-- @component The team's rituals, each with who began it and who took it up. -->
<script lang="ts">
  import { Loaded, PeerLink, Pill, Seq, Text, Time } from "$kit";
  import { may } from "$lib/api";
  import type { Card } from "$lib/features";
  import { number } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { task } from "$lib/task.svelte";
  import { toast } from "$lib/toasts.svelte";
  import { held } from "../acting/held.svelte";
  import Replace from "./Replace.svelte";
  import Retire from "./Retire.svelte";

  let { peer }: { peer: Card } = $props();

  const list = query("rituals", () => ({ asOf: moment.asOf }));
  const adopting = task("record");

  async function takeUp(seq: number) {
    await adopting.run({ text: `#${seq}`, kind: "ritual" }, held.lease?.token);
    if (adopting.error) toast(adopting.error);
  }
</script>

<Loaded query={list}>
  {#snippet children({ rituals, more })}
    <ul class="rows">
      {#each rituals as { seq, text, history, historyOmitted } (seq)}
        {const own = $derived(history.find((one) => one.peer.id === peer.id && !one.retiredBy))}
        <li>
          <div class="row">
            <p class="grow clamp"><Text value={text} /></p>
            {#if own}
              <Pill tone="good" icon="check">Keeps it</Pill>
              {#if moment.live && may("retire")}
                <Replace peer={peer.id} record={{ seq: own.seq, kind: "ritual", text }} />
                <Retire seq={own.seq} kind="ritual" />
              {/if}
            {:else if moment.live && held.lease?.peer.id === peer.id}
              <button class="quiet" onclick={() => takeUp(seq)}>Take it up</button>
            {/if}
          </div>
          {#each history as keeping (keeping.seq)}
            <p class="muted small">
              <PeerLink peer={keeping.peer} />
              {keeping.seq === seq ? "began it" : "took it up"}
              <Time at={keeping.at} />
              <Seq seq={keeping.seq} />
              {#if keeping.retiredAt && keeping.retiredBy}
                and retired it <Time at={keeping.retiredAt} />
                <Seq seq={keeping.retiredBy} />
              {/if}
            </p>
          {/each}
          {#if historyOmitted}<p class="muted small">And {number(historyOmitted)} more.</p>{/if}
        </li>
      {:else}
        <li class="muted">
          None yet. A ritual is a practice that peers share: one records it, and others take it up.
        </li>
      {/each}
    </ul>
    {#if more}<p class="muted small">Those with the fewest keepers are left out.</p>{/if}
  {/snippet}
</Loaded>
