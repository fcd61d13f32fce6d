<script lang="ts">
  import { Panel } from "$kit";
  import { may } from "$lib/api";
  import type { Card } from "$lib/features";
  import { count } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { filtered } from "$lib/router.svelte";
  import { act } from "$lib/task.svelte";
  import LinkDialog from "./LinkDialog.svelte";
  import LinkRow from "./LinkRow.svelte";
  import { undoLinks } from "./undo";

  let { peer }: { peer: Card } = $props();

  const suggested = query("review.list", () => ({ peer: peer.id, kind: "link", limit: 0 }));
  const links = query("peer.links", () =>
    peer.linked.length ? { peer: peer.id, limit: 0 } : null,
  );
  const isAlone = $derived(peer.linked.length === 0 && !suggested.data?.total);
  let open = $state(false);

  const mayLink = $derived(moment.live && may("peer.link"));

  /** The linked peers, by the step that linked them. */
  const steps = $derived.by(() => {
    const linked = links.data?.linked ?? [];
    const batches = [...new Set(linked.map(({ batch }) => batch))];
    return batches.map((batch) => linked.filter((record) => record.batch === batch));
  });
</script>

<Panel title="Linked peers" folded={isAlone ? "No other record shares this card" : undefined}>
  {#snippet actions()}
    {#if mayLink}<button class="quiet" onclick={() => (open = true)}>Link a peer</button>{/if}
  {/snippet}
  {#each steps as step (step[0]?.batch)}
    <ul class="rows">
      {#each step as record (record.id)}
        <li class="row">
          <LinkRow {record} />
          {#if mayLink}
            <button class="quiet" onclick={() => act("peer.unlink", { peer: record.id })}>
              Unlink
            </button>
          {/if}
        </li>
      {/each}
    </ul>
    {const first = $derived(step[0])}
    {#if mayLink && first && step.length > 1}
      <p><button onclick={() => undoLinks(first.id)}>Unlink these {step.length}</button></p>
    {/if}
  {/each}
  {#if peer.linked.length === 0}<p class="muted">No other record shares this card.</p>{/if}
  {#if suggested.data?.total}
    <p>
      <a class="link" href={filtered("review", { peer: peer.id })}>
        {count(suggested.data.total, "likely link")} to review
      </a>
    </p>
  {/if}
</Panel>

{#if open}<LinkDialog peer={peer.id} onclose={() => (open = false)} />{/if}
