<script lang="ts">
  import { FolderField, FormDialog, Text } from "$kit";
  import { task } from "$lib/task.svelte";

  let { folder = $bindable() }: { folder?: string } = $props();

  const listing = task("pack.list");
  let typed = $state<string>();

  async function open() {
    if (await listing.run({ packs: typed })) folder = typed;
    return listing.data;
  }
</script>

{#if folder}
  <span class="mono muted clip"><Text value={folder} clip /></span>
  <button onclick={() => (folder = undefined)}>Close drafts</button>
{:else}
  <button onclick={() => (typed = "")}>Open drafts…</button>
{/if}
{#if typed !== undefined}
  <FormDialog
    title="Open a folder of drafts"
    submit="Open"
    task={listing}
    onsubmit={open}
    onclose={() => (typed = undefined)}
  >
    <p class="muted">
      Its packs are listed with the others, to be compared, ratified and promoted.
    </p>
    <FolderField label="Folder" bind:value={typed} />
  </FormDialog>
{/if}

<style>
  span {
    max-width: 32ch;
  }
</style>
