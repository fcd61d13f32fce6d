<script lang="ts">
  import { Loaded, Panel, Pill, Text } from "$kit";
  import { query } from "$lib/query.svelte";
  import { act } from "$lib/task.svelte";
  import { chooseDeeds, chooseRepository, gitImport, linesImport } from "./importing";
  import { showsSample } from "./sample";
  import SampleButton from "./SampleButton.svelte";

  const list = query("repository.list", () => ({}));
</script>

<Panel title="Repositories" note="new commits in a watched folder are imported as they are made">
  <Loaded query={list}>
    {#snippet children({ repositories })}
      <ul class="rows">
        {#each repositories as { id, name, locations } (id)}
          <li>
            <h3 class="clip"><Text value={name} clip /></h3>
            {#each locations as { path, watched, missing } (path)}
              <div class="row">
                <p class="grow mono muted"><Text value={path} /></p>
                {#if missing}
                  <Pill tone="warn" title="What was imported from it stays">Folder is gone</Pill>
                {/if}
                <label class="row">
                  <input
                    type="checkbox"
                    checked={watched}
                    onchange={async ({ currentTarget }) => {
                      const saved = await act("repository.watch", { path, off: watched });
                      if (!saved) currentTarget.checked = watched;
                    }}
                  />
                  Watch
                </label>
              </div>
            {/each}
          </li>
        {:else}
          <li class="muted">None has been imported yet.</li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
  {#await showsSample() then isSample}
    {#if isSample}
      <p class="muted">Leave the sample to import work of your own.</p>
    {:else}
      <div class="row wrap">
        <button disabled={gitImport.busy} onclick={chooseRepository}>Import a repository</button>
        <button disabled={linesImport.busy} onclick={chooseDeeds}>
          Import work from JSON Lines
        </button>
        <SampleButton />
      </div>
    {/if}
  {/await}
</Panel>

<style>
  label {
    flex: none;
  }
</style>
