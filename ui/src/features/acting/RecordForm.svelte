<script lang="ts">
  import { Field, FormDialog, PeerInput } from "$kit";
  import { sentence } from "$lib/format";
  import { task } from "$lib/task.svelte";
  import { NOUNS, type RecordKind } from "../records/kinds";

  let { token, onclose }: { token: string; onclose: () => void } = $props();

  const recording = task("record");
  const draft = $state({ text: "", kind: "deed" as RecordKind, private: false });
  let typed = $state("");
  let other = $state("");

  const owedTo = $derived((draft.kind === "commitment" && other.trim()) || undefined);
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
  onsubmit={() => recording.run({ ...draft, directions, for: owedTo }, token)}
  {onclose}
>
  <Field label="Text"><textarea required rows="3" bind:value={draft.text}></textarea></Field>
  <Field label="Kind">
    <select bind:value={draft.kind}>
      {#each Object.entries(NOUNS) as [value, noun] (value)}
        <option {value}>{sentence(noun)}</option>
      {/each}
    </select>
  </Field>
  {#if draft.kind === "commitment"}
    <Field label="For" hint="Optional: the peer that it is promised to.">
      <PeerInput required={false} bind:value={other} />
    </Field>
  {/if}
  <Field label="Directions" hint="The areas of work that it served, with commas between.">
    <input bind:value={typed} />
  </Field>
  <label class="row">
    <input type="checkbox" bind:checked={draft.private} /> Private: this window will not show it again
  </label>
</FormDialog>
