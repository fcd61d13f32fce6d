<script lang="ts">
  import { Dialog, Field, Icon, TaskStatus } from "$kit";
  import { chooseFile } from "$lib/desktop";
  import { count, dayAndTime } from "$lib/format";
  import { task } from "$lib/task.svelte";
  import Contents from "./Contents.svelte";

  const verifying = task("verify");
  let open = $state(false);
  let against = $state("");

  async function verify() {
    const bundle = await chooseFile("Choose a bundle");
    if (bundle) await verifying.run({ bundle, against: against.trim() || undefined });
  }

  function close() {
    open = false;
    verifying.data = verifying.error = undefined;
  }
</script>

<button onclick={() => (open = true)}>Check a bundle</button>
{#if open}
  <Dialog title="Check a bundle" onclose={close}>
    <Field label="A head kept elsewhere" hint="Optional, as SEQ:HASH">
      <input bind:value={against} />
    </Field>
    <p>
      <button class="primary" disabled={verifying.busy} onclick={verify}>Choose the file…</button>
    </p>
    <TaskStatus task={verifying} label="Verifying" />
    {#if verifying.data?.bundle}
      {const { peers, exportedAt, bodies } = $derived(verifying.data.bundle)}
      <p role="status">
        <strong>
          <Icon name="check" /> The chain holds over {count(verifying.data.events, "event")}.
        </strong>
        A bundle of {peers ? "one peer" : "the whole team"}, exported {dayAndTime(exportedAt)}.
      </p>
      <Contents {bodies} witness={verifying.data.witness} />
    {/if}
  </Dialog>
{/if}
