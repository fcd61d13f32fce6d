<!-- @component The trail, a page at a time. Its filter lives in the route, so links can set it. -->
<script lang="ts">
  import { Empty, Loaded, NewerOlder, Panel, Seq, Text, Time } from "$kit";
  import { harmless } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { filtered, router } from "$lib/router.svelte";
  import Subject from "./Subject.svelte";

  let { peer, kind }: { peer?: string; kind?: string } = $props();

  const PAGE = 50;

  /** Where each older page began, so that Newer retraces them. A new filter starts afresh. */
  let pages = $derived.by((): number[] => {
    void [peer, kind, moment.asOf];
    return [];
  });

  const status = query("status", () => ({}));
  const card = query("peer.show", () => (peer ? { peer } : null));
  const log = query("log", () => ({
    peer,
    kind,
    before: pages.at(-1),
    limit: PAGE,
    asOf: moment.asOf,
  }));

  const filter = (change: { peer?: string; kind?: string }) =>
    router.go(filtered("trail", { peer, kind, ...change }));
</script>

<Panel title="Events" note={card.data ? `about ${harmless(card.data.name)}` : "newest first"}>
  {#snippet actions()}
    <input
      type="search"
      aria-label="Peer"
      placeholder="A peer's handle or name"
      value={card.data?.handles[0] ?? peer ?? ""}
      onchange={({ currentTarget }) => filter({ peer: currentTarget.value.trim() })}
    />
    <select aria-label="Kind" bind:value={() => kind ?? "", (kind) => filter({ kind })}>
      <option value="">Every kind</option>
      {#each status.data?.kinds ?? [kind] as known (known)}<option>{known}</option>{/each}
    </select>
  {/snippet}
  <Loaded query={log}>
    {#snippet children({ events, more })}
      {#if events.length === 0}
        <Empty title="No such events">Widen the filter, or go back to live.</Empty>
      {:else}
        <table aria-label="Events">
          <thead>
            <tr>
              <th class="seq">Event</th>
              <th class="when">When</th>
              <th>What happened</th>
              <th class="kind">Kind</th>
            </tr>
          </thead>
          <tbody>
            {#each events as event (event.seq)}
              <tr>
                <td><Seq seq={event.seq} /></td>
                <td class="muted when"><Time at={event.at} form="dayAndTime" /></td>
                <td>
                  <p class="row what">
                    <Subject who={event.subject} />
                    <span class="muted clip verb">{event.verb}</span>
                    <span class="grow"><Text value={event.text} clip /></span>
                  </p>
                </td>
                <td class="clip mono muted kind">{event.kind}</td>
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
      <NewerOlder
        onnewer={pages.length > 0 ? () => (pages = pages.slice(0, -1)) : undefined}
        onolder={more ? () => (pages = [...pages, events.at(-1)?.seq ?? 0]) : undefined}
      />
    {/snippet}
  </Loaded>
</Panel>

<style>
  table {
    table-layout: fixed;
  }

  .what {
    gap: 4px;
    white-space: nowrap;
  }

  .verb {
    margin-right: 6px;
  }

  .seq {
    width: 70px;
  }

  .when,
  .kind {
    width: 150px;
  }

  /* The sentence says as much, and the event's dialog has the kind. */
  @media (max-width: 1100px) {
    .kind {
      display: none;
    }

    .what > :global(:first-child) {
      --clip-width: 11em;
    }
  }

  @media (max-width: 720px) {
    .when {
      display: none;
    }

    .what {
      flex-wrap: wrap;
    }
  }
</style>
