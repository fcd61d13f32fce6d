<script lang="ts">
  import { Loaded, Pager, Panel, Pill, Seq, Text } from "$kit";
  import { may } from "$lib/api";
  import type { Card } from "$lib/features";
  import { utcDay } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import AddEra from "./AddEra.svelte";

  let { peer }: { peer: Card } = $props();

  const SIZE = 5;

  let offset = $state(0);
  const list = query("era.list", () => ({ peer: peer.id, asOf: moment.asOf }));
</script>

<Panel
  title="Models"
  note="what it ran on, era by era"
  folded={list.data?.eras.length === 0 ? "None on record" : undefined}
>
  {#snippet actions()}
    {#if moment.live && may("era.add")}<AddEra peer={peer.id} />{/if}
  {/snippet}
  <Loaded query={list}>
    {#snippet children({ eras })}
      <ol class="rows">
        {#each eras.toReversed().slice(offset, offset + SIZE) as era, index (index)}
          {const details = $derived([era.tier, era.harness, ...era.capabilities].filter(Boolean))}
          <li class="row">
            <div class="grow">
              <p class="clip"><Text value={era.engine} clip /></p>
              <p class="muted small clamp">
                {utcDay(Date.parse(era.since))} to
                {era.until ? utcDay(Date.parse(era.until)) : "now"}
                {#if details.length}· <Text value={details.join(", ")} />{/if}
              </p>
            </div>
            <Pill tone={era.basis === "declared" ? "info" : "neutral"}>
              {era.basis === "declared" ? "Entered" : "Observed"}
            </Pill>
            <Seq seq={era.seq} />
          </li>
        {:else}
          <li class="muted">No model is on record. “Add an era” enters one.</li>
        {/each}
      </ol>
      <Pager bind:offset size={SIZE} total={eras.length} />
    {/snippet}
  </Loaded>
</Panel>
