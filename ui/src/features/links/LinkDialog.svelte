<!-- @component Links any number of peers into one, in one step. -->
<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import { Field, FormDialog, Loaded, Pill, Text } from "$kit";
  import { count, harmless } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import { task } from "$lib/task.svelte";
  import { toast } from "$lib/toasts.svelte";
  import LinkRow from "./LinkRow.svelte";
  import { undoLinks } from "./undo";

  let { peer, onclose }: { peer: string; onclose: () => void } = $props();

  const ticked = new SvelteSet<string>();
  const linking = task("peer.link");
  let search = $state("");

  const offered = query("peer.links", () => ({ peer, query: search.trim() || undefined }));
  const likely = $derived(offered.data?.candidates.filter((record) => record.likely) ?? []);

  function toggle(id: string) {
    if (!ticked.delete(id)) ticked.add(id);
  }

  /** With nothing ticked, what was typed is taken for the peer's handle or name. */
  async function link() {
    const [first = search, ...also] = ticked;
    const card = await linking.run({ peer: first, into: peer, also });
    if (card) {
      const undo = { label: "Undo", run: () => undoLinks(first) };
      toast(`Linked ${count(also.length + 1, "peer")}.`, undo);
    }
    return card;
  }
</script>

<FormDialog
  title="Link peers into {harmless(offered.data?.peer.name ?? 'this one')}"
  submit={ticked.size > 1 ? `Link ${ticked.size}` : "Link"}
  wide
  task={linking}
  onsubmit={link}
  {onclose}
>
  <Field
    label="Peer"
    hint="Search by name, handle or address. Linked peers share one card, and run one at a time. Events and private text keep their owner."
  >
    <input required={ticked.size === 0} autocomplete="off" bind:value={search} />
  </Field>
  <Loaded query={offered}>
    {#snippet children({ peer: own, candidates, total })}
      <div class="row own">
        <LinkRow record={own} />
        {#if likely.length > 1}
          <button type="button" onclick={() => likely.forEach(({ id }) => ticked.add(id))}>
            Tick the likely ones
          </button>
        {/if}
      </div>
      <ul class="rows">
        {#each candidates as record (record.id)}
          <li>
            <label class="row">
              <input
                type="checkbox"
                aria-label={harmless(`@${record.handle ?? record.id}`)}
                checked={ticked.has(record.id)}
                onchange={() => toggle(record.id)}
              />
              <LinkRow {record} />
              <span class="why muted small"><Text value={record.reason ?? ""} ours /></span>
              {#if record.likely}<Pill tone="info">Likely</Pill>{/if}
            </label>
          </li>
        {:else}
          <li class="muted">{search ? "No other peer matches." : "No other peer is like it."}</li>
        {/each}
      </ul>
      {#if total > candidates.length}
        <p class="muted small">{total - candidates.length} more. Search to find them.</p>
      {/if}
    {/snippet}
  </Loaded>
</FormDialog>

<style>
  .own {
    padding: 8px 10px;
    border-radius: var(--radius-small);
    background: var(--well);
  }

  ul {
    max-height: 36vh;
    overflow-y: auto;
  }

  .why {
    max-width: 32ch;
    text-align: end;
  }
</style>
