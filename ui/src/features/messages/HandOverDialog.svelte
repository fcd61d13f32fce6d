<script lang="ts">
  import { Field, FormDialog, PeerInput } from "$kit";
  import { harmless } from "$lib/format";
  import { task } from "$lib/task.svelte";
  import { toast } from "$lib/toasts.svelte";
  import { ARRIVES } from "./arrival";
  import type { Named } from "./dialogs.svelte";

  let { peer, onclose }: { peer: Named; onclose: () => void } = $props();

  const handing = task("handover");
  let to = $state("");
  let note = $state("");

  async function handOver() {
    const handed = await handing.run({ peer: peer.id, to, note });
    if (handed) toast(`Handed to ${harmless(handed.to.name)}. ${ARRIVES[handed.arrives]}`);
    return handed;
  }
</script>

<FormDialog
  title="Hand over the work of {harmless(peer.name)}"
  submit="Hand over"
  task={handing}
  onsubmit={handOver}
  {onclose}
>
  <p class="muted">
    The other peer gets the task, the open commitments and where the work is. Private notes stay
    behind, and no file is moved.
  </p>
  <Field label="To"><PeerInput bind:value={to} /></Field>
  <Field label="Note" hint="Optional. It is recorded as your words.">
    <textarea rows="3" bind:value={note}></textarea>
  </Field>
</FormDialog>
