<!-- @component Opens a round. Without a peer, it asks for one. -->
<script lang="ts">
  import { Dialog, Field, FormDialog, PeerInput, Text } from "$kit";
  import { may } from "$lib/api";
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { task } from "$lib/task.svelte";
  import Withdraw from "./Withdraw.svelte";

  let { peer }: { peer?: Card } = $props();

  const sketching = task("name.sketch");
  let open = $state(false);
  let form = $state({ peer: "", name: "", reason: "" });

  function begin() {
    form = { peer: peer?.id ?? "", name: "", reason: "" };
    open = true;
  }
</script>

{#if moment.live && may("name.sketch")}<button onclick={begin}>Propose a name</button>{/if}
{#if open}
  <FormDialog
    title="Propose a name"
    submit="Propose"
    task={sketching}
    onsubmit={() => sketching.run(form)}
    onclose={() => (open = false)}
  >
    {#if !peer}<Field label="Peer"><PeerInput bind:value={form.peer} /></Field>{/if}
    <Field label="Name"><input required bind:value={form.name} /></Field>
    <Field
      label="Reason"
      hint="The peer reads both in its self-view. It gets the name only if it accepts."
    >
      <textarea required rows="2" bind:value={form.reason}></textarea>
    </Field>
  </FormDialog>
{:else if sketching.data?.warnings.length}
  {const { round, warnings } = $derived(sketching.data)}
  {const close = () => (sketching.data = undefined)}
  <Dialog title="This name could be confused" onclose={close}>
    {#each warnings as warning, index (index)}<p><Text value={warning} ours /></p>{/each}
    <footer class="row end">
      <button onclick={close}>Keep the proposal</button>
      <Withdraw {round} ondone={close} />
    </footer>
  </Dialog>
{/if}
