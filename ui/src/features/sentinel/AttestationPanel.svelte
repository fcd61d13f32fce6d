<script lang="ts">
  import { Loaded, Panel, Pill, Seq, Text, Time } from "$kit";
  import type { Card } from "$lib/features";
  import { number, sentence } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";

  let { peer }: { peer: Card } = $props();

  const TONES = { LOSS: "info", UNCLASSIFIED: "unsure", GROWTH: "good" } as const;

  const divergences = query("divergences", () => ({ peer: peer.id, asOf: moment.asOf }));
  const isBlank = $derived(divergences.data && !divergences.data.lastAttested);
</script>

<Panel
  folded={isBlank ? "Never attested" : undefined}
  title="Attestation"
  note="what it believes, beside its record"
>
  <Loaded query={divergences}>
    {#snippet children({ lastAttested, findings, omitted })}
      {#if lastAttested}
        <p>
          Last attested <Time at={lastAttested.at} />{findings.length
            ? "."
            : ", and agreed with its record."}
          <Seq seq={lastAttested.seq} />
        </p>
      {:else}
        <p class="muted">
          Never attested. An agent can use the attest tool to check what it believes about itself
          against its record.
        </p>
      {/if}
      {#if findings.length}
        <ul class="rows">
          {#each findings as finding (finding.seq)}
            <li class="row">
              <Pill tone={TONES[finding.class]}>{sentence(finding.class.toLowerCase())}</Pill>
              <div class="grow">
                <p class="clamp"><Text value={finding.text} /></p>
                <p class="muted small">{finding.detail}</p>
              </div>
              <Seq seq={finding.seq} />
            </li>
          {/each}
        </ul>
      {/if}
      {#if omitted}<p class="muted small">{number(omitted)} older ones are on the trail.</p>{/if}
    {/snippet}
  </Loaded>
</Panel>
