<script lang="ts">
  import { untrack } from "svelte";
  import { Dialog, ErrorNote, Field, FolderField, TaskStatus, Text, Worded } from "$kit";
  import { count } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import { task } from "$lib/task.svelte";
  import Changes from "./Changes.svelte";
  import { folders, HARNESSES, type Harness, type Target } from "./connect.svelte";

  let { target, onclose }: { target: Target; onclose: () => void } = $props();

  let harness = $state<Harness>("claude-code");
  let chosen = $state(untrack(() => target.dir));
  let scope = $state<"personal" | "shared">("personal");
  let note = $state(false);
  let keepsText = $state(true);

  const known = query("repository.list", () => ({}));
  const config = query("config.show", () => ({}));
  const dir = $derived(chosen ?? (known.data && folders(known.data)[0]?.path) ?? "");
  const request = $derived({ harness, dir, shared: scope === "shared", peer: target.peer?.id });
  const connect = task("connect");
  const preview = query("connect", () => (dir ? { ...request, note, dryRun: true } : null));
  const removal = query("connect", () => (dir ? { ...request, undo: true, dryRun: true } : null));
</script>

<Dialog title="Connect an agent" {onclose} wide>
  {#if connect.data}
    {const { undo, worktrees, next } = connect.data}
    <p role="status">
      <strong>
        {HARNESSES[harness]} is {undo ? "disconnected from" : "connected in"}
        {count(worktrees.length, "work tree")}.
      </strong>
    </p>
    {#each next as step (step)}<p><Worded text={step} /></p>{/each}
    <footer class="row end"><button class="primary" onclick={onclose}>Done</button></footer>
  {:else}
    <p class="muted">
      {#if target.peer}
        Runs in this work tree will work as <Text value={target.peer.name} />, and start from its
        self-view.
      {:else}
        Each work tree, present or future, gets a peer of its own at its first start.
      {/if}
      Other settings are kept.
    </p>
    <div class="row where">
      <Field label="Agent">
        <select bind:value={harness}>
          {#each Object.entries(HARNESSES) as [id, title] (id)}
            <option value={id}>{title}</option>
          {/each}
        </select>
      </Field>
      <Field label="For">
        <select bind:value={scope}>
          <option value="personal">Me alone</option>
          <option value="shared">The whole team</option>
        </select>
      </Field>
      <div class="grow">
        <FolderField label="Folder" bind:value={() => dir, (typed) => (chosen = typed)} />
      </div>
    </div>
    <p class="muted">
      {#if scope === "shared"}
        This writes the project's settings, for you to commit.
      {:else}
        This writes your own settings, which act only in connected projects.
        {note ? "Git sees only the note." : "Git sees no change."}
      {/if}
    </p>
    <label class="row">
      <input type="checkbox" bind:checked={note} />
      Add a short note on Wakeline's tools to the agent's instructions file
    </label>
    {#if config.data?.values.keep_text !== false}
      <label class="row">
        <input type="checkbox" bind:checked={keepsText} />
        Keep short, masked excerpts of prompts and answers, for me and that peer alone
      </label>
    {/if}
    {#if preview.error}
      <ErrorNote error={preview.error} />
    {:else if preview.data}
      <Changes changes={preview.data.changes} />
    {/if}
    <TaskStatus task={connect} />
    <footer class="row end">
      {#if removal.data?.changes.length}
        <button class="danger" onclick={() => connect.run({ ...request, undo: true })}>
          Disconnect
        </button>
      {/if}
      <button class="quiet" onclick={onclose}>Cancel</button>
      <button
        class="primary"
        disabled={connect.busy || !preview.data?.changes.length}
        onclick={() => connect.run({ ...request, note, noText: !keepsText })}
      >
        Connect
      </button>
    </footer>
  {/if}
</Dialog>

<style>
  .where {
    align-items: end;
  }
</style>
