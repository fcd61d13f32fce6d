<script lang="ts">
  import { Field, FormDialog } from "$kit";
  import { task } from "$lib/task.svelte";

  let { seq, kind }: { seq: number; kind: "commitment" | "habit" } = $props();

  const retiring = task("retire");
  const verb = $derived(kind === "habit" ? "Retire" : "Close");
  let reason = $state<string>();
</script>

<button class="quiet" onclick={() => (reason = "")}>{verb}</button>
{#if reason !== undefined}
  <FormDialog
    title="{verb} this {kind}"
    submit="{verb} it"
    task={retiring}
    onsubmit={() => retiring.run({ seq, reason: reason?.trim() || undefined })}
    onclose={() => (reason = undefined)}
  >
    <Field label="Reason" hint="Optional. It goes on the trail.">
      <input bind:value={reason} />
    </Field>
  </FormDialog>
{/if}
