<script lang="ts">
  import { Field, FormDialog } from "$kit";
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { task } from "$lib/task.svelte";

  let { peer }: { peer: Card } = $props();

  const ending = task("wake.end");
  let reason = $state<string>();
</script>

{#if moment.live && peer.state === "awake"}
  <button class="danger" onclick={() => (reason = "")}>End wake</button>
{/if}
{#if reason !== undefined}
  <FormDialog
    title="End this wake"
    submit="End wake"
    danger
    task={ending}
    onsubmit={() => ending.run({ peer: peer.id, reason: reason ?? "" })}
    onclose={() => (reason = undefined)}
  >
    <p class="muted">
      Its tokens stop working and another run may take the lease. The agent's process keeps running.
    </p>
    <Field label="Reason" hint="It goes on the trail.">
      <input required bind:value={reason} />
    </Field>
  </FormDialog>
{/if}
