<script lang="ts">
  import { Field, FormDialog } from "$kit";
  import { sentence } from "$lib/format";
  import { task } from "$lib/task.svelte";
  import { KINDS, type RecordKind } from "../records/kinds";

  let { token, onclose }: { token: string; onclose: () => void } = $props();

  const recording = task("record");
  const draft = $state({ text: "", kind: "deed" as RecordKind, private: false });
  let typed = $state("");

  const directions = $derived(
    typed
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean),
  );
</script>

<FormDialog
  title="Put on the record"
  submit="Record"
  task={recording}
  onsubmit={() => recording.run({ ...draft, directions }, token)}
  {onclose}
>
  <Field label="Text"><textarea required rows="3" bind:value={draft.text}></textarea></Field>
  <Field label="Kind">
    <select bind:value={draft.kind}>
      {#each Object.keys(KINDS) as value (value)}<option {value}>{sentence(value)}</option>{/each}
    </select>
  </Field>
  <Field label="Directions" hint="The areas of work that it served, with commas between.">
    <input bind:value={typed} />
  </Field>
  <label class="row">
    <input type="checkbox" bind:checked={draft.private} /> Private: this window will not show it again
  </label>
</FormDialog>
