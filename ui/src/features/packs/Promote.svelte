<script lang="ts">
  import { FormDialog, Text } from "$kit";
  import { harmless } from "$lib/format";
  import { task } from "$lib/task.svelte";
  import type { Pack } from "./packs";

  let { pack, folder }: { pack: Pack; folder?: string } = $props();

  const promoting = task("pack.promote");
  /** Kept from the opening of the dialog, so that only what was reviewed can be promoted. */
  let reviewed = $state.raw<Pack>();

  const promote = () =>
    promoting.run({ id: pack.id, packs: folder, yes: true, digest: reviewed?.digest });
</script>

<button class="primary" onclick={() => (reviewed = pack)}>Promote…</button>
{#if reviewed}
  <FormDialog
    wide
    title="Promote {harmless(pack.id)}"
    submit="Promote"
    task={promoting}
    onsubmit={promote}
    onclose={() => (reviewed = undefined)}
  >
    <p class="muted">It is copied into the home, where every new run can use it.</p>
    {#if reviewed.changes.length > 0}
      <!-- It scrolls, so the keyboard must reach it; focus then starts at the first change. -->
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div tabindex="0" role="region" aria-label="Difference">
        <table class="mono small" aria-label="What changes">
          <thead><tr><th>Field</th><th>Before</th><th>After</th></tr></thead>
          <tbody>
            {#each reviewed.changes as { field, before, after }, index (index)}
              <tr>
                <td><Text value={field} /></td>
                <td class="muted"><Text value={before ?? "–"} /></td>
                <td><Text value={after ?? "–"} /></td>
              </tr>
            {/each}
          </tbody>
        </table>
      </div>
    {:else}
      <p>No field differs from the pack that it replaces.</p>
    {/if}
  </FormDialog>
{/if}

<style>
  div {
    max-height: 50vh;
    overflow-y: auto;
  }

  td {
    overflow-wrap: anywhere;
  }
</style>
