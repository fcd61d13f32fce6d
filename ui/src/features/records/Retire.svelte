<script lang="ts">
  import { Field, FormDialog } from "$kit";
  import { task } from "$lib/task.svelte";
  import { NOUNS, type RecordKind } from "./kinds";

  let { seq, kind }: { seq: number; kind: RecordKind } = $props();

  const retiring = task("retire");
  const verb = $derived(kind === "commitment" ? "Close" : "Retire");
  let reason = $state<string>();
</script>

<button class="quiet" onclick={() => (reason = "")}>{verb}</button>
{#if reason !== undefined}
  <FormDialog
    title="{verb} this {NOUNS[kind]}"
    submit="{verb} it"
    task={retiring}
    onsubmit={() => retiring.run({ seq, reason: reason?.trim() || undefined })}
    onclose={() => (reason = undefined)}
  >
    <p class="muted">It leaves the self-view, and stays on the trail.</p>
    <Field label="Reason" hint="Optional. It goes on the trail.">
      <input bind:value={reason} />
    </Field>
  </FormDialog>
{/if}
