<script lang="ts">
  import { Field, FormDialog } from "$kit";
  import { moment } from "$lib/moment.svelte";
  import { href, router } from "$lib/router.svelte";
  import { task } from "$lib/task.svelte";

  const adding = task("peer.add");
  let handle = $state<string>();

  async function add() {
    const peer = await adding.run({ handle: handle ?? "" });
    if (peer) router.go(href("peers", peer.id));
    return peer;
  }
</script>

{#if moment.takesWrites}<button onclick={() => (handle = "")}>Add a peer</button>{/if}
{#if handle !== undefined}
  <FormDialog
    title="Add a peer"
    submit="Add"
    task={adding}
    onsubmit={add}
    onclose={() => (handle = undefined)}
  >
    <Field label="Handle" hint="What you type to mean this peer. It needs nothing else.">
      <input required bind:value={handle} />
    </Field>
  </FormDialog>
{/if}
