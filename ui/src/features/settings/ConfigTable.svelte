<!-- @component Lists and edits the named entries of one table of config.toml. -->
<script lang="ts" generics="Entry">
  import type { Snippet } from "svelte";
  import { Field, FormDialog, Loaded, Panel, Text } from "$kit";
  import { query } from "$lib/query.svelte";
  import { act, task } from "$lib/task.svelte";

  interface Props {
    table: string;
    title: string;
    note: string;
    /** What one entry is called. */
    noun: string;
    empty: string;
    blank: Entry;
    summary: (entry: Entry) => string;
    /** Tidies what was typed before it is saved. */
    cleaned: (entry: Entry) => Entry;
    fields: Snippet<[{ entry: Entry }]>;
  }

  let { table, title, note, noun, empty, blank, summary, cleaned, fields }: Props = $props();

  const config = query("config.show", () => ({}));
  const saving = task("config.set");

  let draft = $state<{ name: string; entry: Entry; isNew: boolean }>();

  // A JSON string is also a quoted TOML key.
  const key = (name: string) => `${table}.${JSON.stringify(name)}`;
  const entries = (values: Record<string, unknown>) =>
    Object.entries((values[table] ?? {}) as Record<string, Entry>);
</script>

<Panel {title} {note}>
  {#snippet actions()}
    <button onclick={() => (draft = { name: "", entry: structuredClone(blank), isNew: true })}>
      Add a {noun}
    </button>
  {/snippet}
  <Loaded query={config}>
    {#snippet children({ values })}
      <ul class="rows">
        {#each entries(values) as [name, entry] (name)}
          <li class="row">
            <div class="grow">
              <h3 class="clip"><Text value={name} clip /></h3>
              <p class="mono muted"><Text value={summary(entry)} /></p>
            </div>
            <button
              class="quiet"
              onclick={() => (draft = { name, entry: structuredClone(entry), isNew: false })}
            >
              Edit
            </button>
            <button
              class="quiet"
              onclick={() => act("config.set", { key: key(name), value: null })}
            >
              Remove
            </button>
          </li>
        {:else}
          <li class="muted">{empty}</li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
</Panel>

{#if draft}
  {const { name, entry, isNew } = $derived(draft)}
  <FormDialog
    title="{isNew ? 'Add a' : 'Edit the'} {noun}"
    submit="Save"
    task={saving}
    onsubmit={() => saving.run({ key: key(name.trim()), value: cleaned(entry) })}
    onclose={() => (draft = undefined)}
  >
    <Field label="Name"><input required disabled={!isNew} bind:value={draft.name} /></Field>
    {@render fields(draft)}
  </FormDialog>
{/if}
