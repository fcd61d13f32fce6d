<!-- @component Supersedes a record. Only its peer can, so it shows while the window acts as that peer. -->
<script lang="ts">
  import { Field, FormDialog, Text } from "$kit";
  import { task } from "$lib/task.svelte";
  import { held } from "../acting/held.svelte";
  import { NOUNS, type RecordKind } from "./kinds";

  interface Props {
    peer: string;
    record: { seq: number; kind: RecordKind; text: string };
  }

  let { peer, record }: Props = $props();

  const recording = task("record");
  let text = $state<string>();
</script>

{#if held.lease?.peer.id === peer}
  <button class="quiet" onclick={() => (text = "")}>Replace</button>
{/if}
{#if text !== undefined}
  <FormDialog
    title="Replace this {NOUNS[record.kind]}"
    submit="Replace it"
    task={recording}
    onsubmit={() => recording.run({ text: text ?? "", replaces: record.seq }, held.lease?.token)}
    onclose={() => (text = undefined)}
  >
    <Field label="New text"><textarea required rows="3" bind:value={text}></textarea></Field>
    <p class="muted">It takes the place of: <Text value={record.text} /></p>
  </FormDialog>
{/if}
