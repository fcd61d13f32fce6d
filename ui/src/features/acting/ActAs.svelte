<script lang="ts">
  import { Field, FormDialog } from "$kit";
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { task } from "$lib/task.svelte";
  import { held } from "./held.svelte";

  let { peer }: { peer: Card } = $props();

  const waking = task("wake");
  let open = $state(false);
  let ttl = $state("1h");

  const wake = async () => (held.lease = await waking.run({ peer: peer.id, ttl }));
</script>

{#if moment.takesWrites && peer.state !== "awake" && !held.lease}
  <button onclick={() => (open = true)}>Act as this peer</button>
{/if}
{#if open}
  <FormDialog
    title="Act as this peer"
    submit="Start"
    task={waking}
    onsubmit={wake}
    onclose={() => (open = false)}
  >
    <p class="muted">
      You can then record work and make claims in its name. No agent can run as this peer meanwhile.
    </p>
    <Field label="For how long" hint="Such as 15m or 2h. You can extend it.">
      <input required bind:value={ttl} />
    </Field>
  </FormDialog>
{/if}
