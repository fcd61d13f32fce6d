<!-- @component A peer's deeds, or its records of another kind, a page at a time. -->
<script lang="ts">
  import { Loaded, NewerOlder, Pill, Seq, Text, Time } from "$kit";
  import { may, type Request } from "$lib/api";
  import { openEvent } from "$lib/changes.svelte";
  import type { Card } from "$lib/features";
  import { harmless } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import Replace from "./Replace.svelte";
  import Retire from "./Retire.svelte";

  interface Props {
    peer: Pick<Card, "id" | "name">;
    filter: Omit<Request<"deeds">, "peer">;
    size: number;
  }

  let { peer, filter, size }: Props = $props();

  let offset = $state(0);
  const list = query("deeds", () => ({
    peer: peer.id,
    ...filter,
    offset,
    limit: size,
    asOf: moment.asOf,
  }));
</script>

<Loaded query={list}>
  {#snippet children({ deeds, more })}
    <ul class="rows">
      {#each deeds as deed (deed.seq)}
        {const borne = $derived(deed.nameThen !== peer.name && deed.nameThen)}
        {const details = $derived([
          deed.commit?.slice(0, 7),
          borne && `as ${borne}`,
          deed.for && `for ${deed.for.name}`,
          deed.replaces && `replaces #${deed.replaces}`,
          ...deed.directions,
        ])}
        <li class="row">
          <span class="mono muted when"><Time at={deed.at} form="dayAndTime" /></span>
          <div class="grow">
            {#if deed.commit}
              <button
                class="plain subject"
                title="Show this commit"
                onclick={() => openEvent({ seq: deed.seq, kind: "deed.committed" })}
              >
                <span class="clamp"><Text value={deed.text} /></span>
              </button>
            {:else}
              <p class="clamp"><Text value={deed.text} /></p>
            {/if}
            <p class="clip mono muted"><Text value={details.filter(Boolean).join(" · ")} /></p>
          </div>
          {#if deed.replacedBy}
            <Pill title="By #{deed.replacedBy}">Replaced</Pill>
          {:else if deed.retiredBy}
            <Pill>{deed.kind === "commitment" ? "Closed" : "Retired"}</Pill>
          {:else if deed.dropped}
            <Pill title="No branch has this commit any more">Dropped</Pill>
          {:else if deed.landed}
            <Pill tone="good" icon="check" title="It is on {harmless(deed.landed.branch)}">
              Landed
            </Pill>
          {:else if moment.live && may("retire") && !deed.commit}
            {#if deed.kind !== "deed"}<Replace peer={peer.id} record={deed} />{/if}
            <Retire seq={deed.seq} kind={deed.kind} />
          {/if}
          <Seq seq={deed.seq} />
        </li>
      {:else}
        <li class="muted">It has recorded none.</li>
      {/each}
    </ul>
    <NewerOlder
      onnewer={offset > 0 ? () => (offset -= size) : undefined}
      onolder={more ? () => (offset += size) : undefined}
    />
  {/snippet}
</Loaded>

<style>
  .subject {
    max-width: 100%;
    white-space: normal;
  }

  li {
    align-items: baseline;
    gap: 12px;
  }

  .when {
    flex: none;
    min-width: 13ch;
  }
</style>
