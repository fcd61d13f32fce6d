<script lang="ts">
  import { Field, FormDialog } from "$kit";
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { task } from "$lib/task.svelte";

  let { peer }: { peer: Card } = $props();

  const ending = task("wake.end");
  let reason = $state<string>();
</script>

{#if moment.takesWrites && peer.state === "awake"}
  <button class="danger" onclick={() => (reason = "")}>End run</button>
{/if}
{#if reason !== undefined}
  <FormDialog
    title="End this run"
    submit="End run"
    danger
    task={ending}
    onsubmit={() => ending.run({ peer: peer.id, reason: reason ?? "" })}
    onclose={() => (reason = undefined)}
  >
    <p class="muted">
      The agent keeps running, but can no longer add to the record as this peer. Another run may
      then take its place.
    </p>
    <Field label="Reason" hint="It goes on the trail.">
      <input required bind:value={reason} />
    </Field>
  </FormDialog>
{/if}
