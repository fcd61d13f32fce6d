<script lang="ts">
  import { Dialog, Field, TaskStatus, Text } from "$kit";
  import type { Data } from "$lib/api";
  import { chooseSavePath } from "$lib/desktop";
  import type { Card } from "$lib/features";
  import { count } from "$lib/format";
  import { task } from "$lib/task.svelte";
  import Contents from "./Contents.svelte";

  interface Props {
    peer?: Card;
    format: Data<"export">["format"];
    onclose: () => void;
  }

  let { peer, format = $bindable(), onclose }: Props = $props();

  const exporting = task("export");

  async function save() {
    const stem = peer?.handles[0]?.replace(/[^\p{L}\p{N}]+/gu, "-") ?? "team";
    const name = format === "html" ? `${stem}-names.html` : `${stem}.wakeline`;
    const file = await chooseSavePath("Save the export", name);
    // The dialog has asked before replacing a file.
    if (file) await exporting.run({ file, format, peer: peer?.id, force: true });
  }
</script>

<Dialog title={peer ? "Export this peer's record" : "Export the team's record"} {onclose}>
  <Field
    label="Format"
    hint="It runs up to the present. Private text{peer
      ? " and other peers' text"
      : ''} is withheld."
  >
    <select bind:value={format}>
      <option value="bundle">A bundle that verifies on any machine</option>
      <option value="html">A readable report of the rename history</option>
    </select>
  </Field>
  <TaskStatus task={exporting} label="Exporting" />
  {#if exporting.data}
    {const { file, events, bodies, witness } = $derived(exporting.data)}
    <p role="status">
      Verified {count(events, "event")}, and wrote <code><Text value={file} /></code>.
    </p>
    <Contents {bodies} {witness} />
  {/if}
  <footer class="row end">
    <button class="primary" disabled={exporting.busy} onclick={save}>Save as…</button>
  </footer>
</Dialog>
