<!-- @component The trail, a page at a time. Its filter lives in the route, so links can set it. -->
<script lang="ts">
  import { Empty, Loaded, Panel, Seq, Text, Time } from "$kit";
  import { harmless } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { router } from "$lib/router.svelte";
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

  function filter(change: { peer?: string; kind?: string }) {
    const set = Object.entries({ peer, kind, ...change }).flatMap(([name, value]) =>
      value ? [[name, value]] : [],
    );
    router.go(`/trail?${new URLSearchParams(set)}`);
  }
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
              <th class="seq">Event</th><th class="when">When</th><th>What happened</th><th
                class="kind"
              >
                Kind
              </th>
            </tr>
          </thead>
          <tbody>
            {#each events as event (event.seq)}
              <tr>
                <td><Seq seq={event.seq} /></td>
                <td class="muted"><Time at={event.at} form="dayAndTime" /></td>
                <td class="clip">
                  <Subject who={event.subject} />
                  <span class="muted verb">{event.verb}</span>
                  <Text value={event.text} />
                </td>
                <td class="clip mono muted kind">{event.kind}</td>
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
      {#if more || pages.length > 0}
        <div class="row">
          <button disabled={pages.length === 0} onclick={() => (pages = pages.slice(0, -1))}>
            Newer
          </button>
          <button disabled={!more} onclick={() => (pages = [...pages, events.at(-1)?.seq ?? 0])}>
            Older
          </button>
        </div>
      {/if}
    {/snippet}
  </Loaded>
</Panel>

<style>
  table {
    table-layout: fixed;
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
  }
</style>
