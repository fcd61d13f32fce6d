<script lang="ts">
  import { Dialog, Field, FormDialog, Loaded, Pill, Text } from "$kit";
  import type { Request } from "$lib/api";
  import { copy } from "$lib/desktop";
  import { query } from "$lib/query.svelte";
  import { task } from "$lib/task.svelte";

  const list = query("access.list", () => ({}));
  const adding = task("access.add");
  const revoking = task("access.revoke");

  let draft = $state<Request<"access.add">>();
  let doomed = $state<string>();
</script>

<div class="row">
  <h3 class="grow">Keys</h3>
  <button onclick={() => (draft = { name: "", scope: "operator" })}>Add a key…</button>
</div>
<Loaded query={list}>
  {#snippet children({ keys })}
    <ul class="rows">
      {#each keys.filter((key) => !key.revokedAt) as { id, name, scope } (id)}
        <li class="row">
          <p class="grow"><Text value={name} /> <Pill>{scope}</Pill></p>
          <button class="quiet" onclick={() => (doomed = id)}>Revoke…</button>
        </li>
      {:else}
        <li class="muted">None yet. Nobody gets in without one.</li>
      {/each}
    </ul>
  {/snippet}
</Loaded>

{#if draft}
  {const request = $derived(draft)}
  <FormDialog
    title="Add a key"
    submit="Add"
    task={adding}
    onsubmit={() => adding.run({ ...request })}
    onclose={() => (draft = undefined)}
  >
    <Field label="Name" hint="Whose it is, such as ada or build-1.">
      <input required bind:value={draft.name} />
    </Field>
    <Field label="Scope">
      <select bind:value={draft.scope}>
        <option value="operator">Operator: reads all that you read, and acts as you</option>
        <option value="viewer">Viewer: reads what is shared, and writes nothing</option>
        <option value="agent">Agent: for a machine, which acts as its own peers</option>
      </select>
    </Field>
  </FormDialog>
{:else if adding.data}
  {const key = $derived(adding.data.key)}
  <Dialog title="The new key" onclose={() => (adding.data = undefined)}>
    <div class="stack">
      <p>Keep it now. It is not shown again.</p>
      <code class="key">{key}</code>
      <p><button onclick={() => copy(key)}>Copy</button></p>
    </div>
  </Dialog>
{/if}

{#if doomed}
  <FormDialog
    title="Revoke this key"
    submit="Revoke"
    danger
    task={revoking}
    onsubmit={() => revoking.run({ name: doomed ?? "" })}
    onclose={() => (doomed = undefined)}
  >
    <p>It stops at once, with its browser sessions and agents, and cannot be brought back.</p>
  </FormDialog>
{/if}

<style>
  .key {
    overflow-wrap: anywhere;
  }
</style>
