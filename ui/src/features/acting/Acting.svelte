<script lang="ts">
  import { PeerLink, Time } from "$kit";
  import { moment } from "$lib/moment.svelte";
  import { task } from "$lib/task.svelte";
  import { toast } from "$lib/toasts.svelte";
  import ClaimForm from "./ClaimForm.svelte";
  import { held } from "./held.svelte";
  import RecordForm from "./RecordForm.svelte";

  let form = $state<typeof RecordForm>();

  /** A lease that was ended or taken over is let go. Any other failure may pass. */
  async function withLease(operation: "renew" | "sleep") {
    const action = task(operation);
    const data = await action.run({}, held.lease?.token);
    if (action.error) toast(action.error);
    if (action.error?.code === "fenced" || (data && operation === "sleep")) held.lease = undefined;
    else if (held.lease && data?.expiresAt) held.lease.expiresAt = data.expiresAt;
  }
</script>

{#if held.lease && moment.live}
  <div class="banner row">
    <p class="grow clip">
      Acting as <PeerLink peer={held.lease.peer} />
      <span class="muted">· ends <Time at={held.lease.expiresAt} /></span>
    </p>
    <button onclick={() => (form = RecordForm)}>Record</button>
    <button onclick={() => (form = ClaimForm)}>Claim</button>
    <button onclick={() => withLease("renew")}>Extend</button>
    <button onclick={() => withLease("sleep")}>Stop</button>
  </div>
  {#if form}
    {const Form = $derived(form)}
    <Form token={held.lease.token} onclose={() => (form = undefined)} />
  {/if}
{/if}
