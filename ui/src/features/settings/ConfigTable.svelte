<!-- @component Lists and edits the named entries of one table of config.toml. -->
<script lang="ts" generics="Entry">
  import type { Snippet } from "svelte";
  import { Field, FormDialog, Loaded, Panel, Replaces, Text } from "$kit";
  import { query } from "$lib/query.svelte";
  import { task } from "$lib/task.svelte";

  interface Props {
    table: string;
    title: string;
    note: string;
    /** What one entry is called. */
    noun: string;
    /** What names an entry. */
    nameLabel?: string;
    empty: string;
    blank: Entry;
    summary: (entry: Entry) => string;
    /** Tidies what was typed before it is saved. */
    cleaned: (entry: Entry) => Entry;
    fields: Snippet<[{ entry: Entry }]>;
  }

  let {
    table,
    title,
    note,
    noun,
    nameLabel = "Name",
    empty,
    blank,
    summary,
    cleaned,
    fields,
  }: Props = $props();

  const config = query("config.show", () => ({}));
  const saving = task("config.set");

  /** `was` is the entry as the form found it. A new one has none. */
  let draft = $state<{ name: string; entry: Entry; was?: Entry }>();
  let removing = $state<string>();

  const entries = $derived(
    new Map(Object.entries((config.data?.values[table] ?? {}) as Record<string, Entry>)),
  );

  function save(name: string, value: Entry | null) {
    // A JSON string is also a quoted TOML key.
    return saving.run({ key: `${table}.${JSON.stringify(name)}`, value });
  }
</script>

<Panel {title} {note}>
  {#snippet actions()}
    <button onclick={() => (draft = { name: "", entry: structuredClone(blank) })}>
      Add a {noun}
    </button>
  {/snippet}
  <Loaded query={config}>
    <ul class="rows">
      {#each entries as [name, entry] (name)}
        <li class="row">
          <div class="grow">
            <h3 class="clip"><Text value={name} clip /></h3>
            <p class="mono muted"><Text value={summary(entry)} /></p>
          </div>
          <button
            class="quiet"
            onclick={() => (draft = { name, entry: structuredClone(entry), was: entry })}
          >
            Edit
          </button>
          <button class="quiet" onclick={() => (removing = name)}> Remove </button>
        </li>
      {:else}
        <li class="muted">{empty}</li>
      {/each}
    </ul>
  </Loaded>
</Panel>

{#if draft}
  {const { entry, was } = $derived(draft)}
  {const name = $derived(was === undefined ? draft.name.trim() : draft.name)}
  {const stored = $derived(entries.get(name))}
  <FormDialog
    title="{was === undefined ? 'Add a' : 'Edit the'} {noun}"
    submit="Save"
    task={saving}
    onsubmit={() => save(name, cleaned(entry))}
    onclose={() => (draft = undefined)}
  >
    <Field label={nameLabel}>
      <input required disabled={was !== undefined} bind:value={draft.name} />
    </Field>
    {@render fields(draft)}
    {#if stored !== undefined && JSON.stringify(stored) !== JSON.stringify(was)}
      {#key name}
        <Replaces>
          {was === undefined
            ? `A ${noun} of this name exists`
            : "It has just been changed elsewhere"}:
          <code><Text value={summary(stored)} /></code>
        </Replaces>
      {/key}
    {/if}
  </FormDialog>
{:else if removing !== undefined}
  {const name = $derived(removing)}
  <FormDialog
    title="Remove the {noun}"
    submit="Remove"
    danger
    task={saving}
    onsubmit={() => save(name, null)}
    onclose={() => (removing = undefined)}
  >
    <p>
      <Text value={name} quoted /> is taken out of <code>config.toml</code>, and no copy is kept.
    </p>
  </FormDialog>
{/if}
