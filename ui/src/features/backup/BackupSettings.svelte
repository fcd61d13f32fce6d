<script lang="ts">
  import { FormDialog, Panel, TaskStatus, Text } from "$kit";
  import { chooseFile, chooseSavePath } from "$lib/desktop";
  import { count } from "$lib/format";
  import { act, task } from "$lib/task.svelte";
  import RestoredFiles from "./RestoredFiles.svelte";
  import WaitingChecks from "./WaitingChecks.svelte";

  const saving = task("backup");
  const restoring = task("restore");

  let chosen = $state<string | null>(null);

  async function save() {
    const today = new Date().toISOString().slice(0, 10);
    const file = await chooseSavePath("Save the backup", `wakeline-${today}.sqlite`);
    // The native dialog has already asked about replacing a file.
    if (file) await saving.run({ file, force: true });
  }

  async function restore(file: string) {
    const restored = await restoring.run({ file });
    // The record of this window's layout went with the trail that was replaced.
    if (restored) await act("profile.open", {});
    return restored;
  }
</script>

<Panel title="Backup" note="the trail, the config and the packs, in one verified file">
  {#snippet actions()}
    <button disabled={saving.busy} onclick={save}>Back up…</button>
    <button onclick={async () => (chosen = await chooseFile("Choose a backup"))}>Restore…</button>
  {/snippet}
  <p class="muted">It holds private text too, but not the keys of model endpoints.</p>
  <TaskStatus task={saving} label="Backing up" />
  {#if saving.data}
    {const { events, file } = $derived(saving.data)}
    <p role="status">Saved {count(events, "event")} to <code><Text value={file} /></code>.</p>
  {/if}
  {#if restoring.data}
    {const { events, erasuresApplied, wakesEnded, kept, obstacle } = $derived(restoring.data)}
    <p role="status">
      Restored {count(events, "event")}, applied {count(erasuresApplied, "erasure")} and ended
      {count(wakesEnded, "run")}. The replaced trail is kept in <code><Text value={kept} /></code>.
      {#if obstacle}An erasure is not complete: <Text value={obstacle} />.{/if}
    </p>
    <RestoredFiles files={restoring.data.files} />
  {/if}
  <WaitingChecks />
</Panel>

{#if chosen}
  {const file = $derived(chosen)}
  <FormDialog
    title="Go back to this backup"
    submit="Restore"
    danger
    task={restoring}
    onsubmit={() => restore(file)}
    onclose={() => (chosen = null)}
  >
    <p><code><Text value={file} /></code></p>
    <p>
      It is verified first, and then takes the place of the trail. Every run ends, and what was
      erased stays erased. The present trail is kept in the home, and can be restored in turn.
    </p>
    <p>
      Its settings and packs come back too, and any that they replace are kept. Its checks run only
      once you allow them.
    </p>
  </FormDialog>
{/if}
