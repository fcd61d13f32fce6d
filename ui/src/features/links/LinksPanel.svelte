<script lang="ts">
  import { Field, FormDialog, Panel, PeerInput, Text } from "$kit";
  import type { Card } from "$lib/features";
  import { count } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { filtered } from "$lib/router.svelte";
  import { act, task } from "$lib/task.svelte";

  let { peer }: { peer: Card } = $props();

  const suggested = query("review.list", () => ({ peer: peer.id, kind: "link", limit: 0 }));
  const linking = task("peer.link");
  let open = $state(false);
  let other = $state("");

  function begin() {
    other = "";
    open = true;
  }
</script>

<Panel title="Linked peers">
  {#snippet actions()}
    {#if moment.live}<button class="quiet" onclick={begin}>Link a peer</button>{/if}
  {/snippet}
  <ul class="rows">
    {#each peer.linked as { id, name, handle } (id)}
      <li class="row">
        <span class="grow clip">
          <Text value={name} /> <span class="muted">@<Text value={handle ?? id} /></span>
        </span>
        {#if moment.live}
          <button class="quiet" onclick={() => act("peer.unlink", { peer: id })}>Unlink</button>
        {/if}
      </li>
    {:else}
      <li class="muted">No other record shares this card.</li>
    {/each}
  </ul>
  {#if suggested.data?.total}
    <p>
      <a class="link" href={filtered("review", { peer: peer.id })}>
        {count(suggested.data.total, "likely link")} to review
      </a>
    </p>
  {/if}
</Panel>

{#if open}
  <FormDialog
    title="Link a peer into this one"
    submit="Link"
    task={linking}
    onsubmit={() => linking.run({ peer: other, into: peer.id })}
    onclose={() => (open = false)}
  >
    <Field
      label="Peer"
      hint="They share this card and one lease. Events and private text keep their owner, and Unlink undoes it."
    >
      <PeerInput bind:value={other} />
    </Field>
  </FormDialog>
{/if}
