<!-- @component What each peer did since a time. The route holds that time, so a link can set it. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { Empty, Loaded, Page, Panel, Text } from "$kit";
  import { copy } from "$lib/desktop";
  import { count, DAY, dayAndTime, HOUR, timestamp } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { filtered, router } from "$lib/router.svelte";
  import { scope } from "$lib/scope.svelte";
  import SeeChanges from "../changes/SeeChanges.svelte";
  import RepositoryFilter from "../overview/RepositoryFilter.svelte";
  import { catchUp, leftAt } from "./absence.svelte";
  import { headlines } from "./digest";
  import DigestName from "./DigestName.svelte";
  import PeerDigest from "./PeerDigest.svelte";

  const PERIODS = { "12 hours": 12 * HOUR, "24 hours": DAY, "3 days": 3 * DAY, "7 days": 7 * DAY };

  const left = leftAt();
  const digest = query("digest", () => ({ ...scope, since: start(), asOf: moment.asOf }));
  onMount(catchUp);

  const note = $derived.by(() => {
    if (!digest.data) return undefined;
    const { since, until, totals } = digest.data;
    const period = until
      ? `From ${dayAndTime(since)} to ${dayAndTime(until)}`
      : `Since ${dayAndTime(since)}`;
    return [period, ...headlines(totals)].join(" · ");
  });

  /** With the scrubber before the period's start, the digest is of the day up to the scrubber. */
  function start() {
    const since = router.param("since") ?? left;
    const isAfterMoment = since && moment.asOf && Date.parse(since) > Date.parse(moment.asOf);
    return isAfterMoment ? undefined : since;
  }

  function lookBack(length: number) {
    router.go(filtered("digest", { since: timestamp(moment.now - length) }));
  }

  function replay(since: string) {
    moment.asOf = since;
    router.go("/");
  }
</script>

<Page title="Since you left" {note}>
  {#snippet actions()}
    <div class="row wrap" role="group" aria-label="Look back">
      {#each Object.entries(PERIODS) as [label, length] (label)}
        <button class="quiet" onclick={() => lookBack(length)}>{label}</button>
      {/each}
    </div>
    {#if digest.data}
      {const { since, text } = $derived(digest.data)}
      <button title="Go back to then, and step forward from there" onclick={() => replay(since)}>
        Step through it
      </button>
      <button class="primary" onclick={() => copy(text)}>Copy as Markdown</button>
    {/if}
  {/snippet}
  <RepositoryFilter />
  <Loaded query={digest}>
    {#snippet children({ peers, peersOmitted })}
      {#if peers.some(({ ready }) => ready)}
        <Panel title="Ready to merge">
          <ul class="rows">
            {#each peers as told (told.peer.id)}
              {#if told.ready}
                <li class="row">
                  <p class="grow clamp">
                    <DigestName {told} />: <Text value={told.ready.text} ours />
                  </p>
                  {#if moment.live}<SeeChanges peer={told.peer} />{/if}
                </li>
              {/if}
            {/each}
          </ul>
        </Panel>
      {/if}
      {#each peers as told (told.peer.id)}
        <PeerDigest {told} />
      {:else}
        <div class="surface"><Empty title="Nothing has happened">Try a longer period.</Empty></div>
      {/each}
      {#if peersOmitted > 0}<p class="muted">And {count(peersOmitted, "more peer")}.</p>{/if}
    {/snippet}
  </Loaded>
</Page>
