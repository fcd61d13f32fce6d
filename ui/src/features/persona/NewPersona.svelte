<script lang="ts">
  import { Field, FolderField, FormDialog } from "$kit";
  import { moment } from "$lib/moment.svelte";
  import { href, router } from "$lib/router.svelte";
  import { task } from "$lib/task.svelte";

  /** With a handle, the persona is for that peer. */
  let { handle }: { handle?: string } = $props();

  const creating = task("persona.init");
  const form = $state({ dir: "", peer: "", human: "", endpoint: "", model: "" });
  let open = $state(false);

  async function create() {
    const created = await creating.run({ ...form, peer: handle ?? form.peer });
    if (created) router.go(href("peers", created.peer.id));
    return created;
  }
</script>

{#if moment.live}
  <button onclick={() => (open = true)}>{handle ? "Give it a persona" : "New persona"}</button>
{/if}
{#if open}
  <FormDialog
    title="New persona"
    submit="Create and commit"
    task={creating}
    onsubmit={create}
    onclose={() => (open = false)}
  >
    <p class="muted">
      A persona keeps its brain and checkpoints in Git, and answers questions with quotes from them.
    </p>
    <FolderField label="Folder" bind:value={form.dir} />
    {#if !handle}
      <Field label="Handle" hint="A new handle makes a peer.">
        <input required bind:value={form.peer} />
      </Field>
    {/if}
    <Field label="Responsible human" hint="Named in each of its commits.">
      <input required bind:value={form.human} />
    </Field>
    <Field label="Endpoint" hint="An OpenAI-compatible API, such as llama.cpp's or Ollama's.">
      <input
        required
        type="url"
        placeholder="http://127.0.0.1:8080/v1"
        bind:value={form.endpoint}
      />
    </Field>
    <Field label="Model"><input required bind:value={form.model} /></Field>
  </FormDialog>
{/if}
