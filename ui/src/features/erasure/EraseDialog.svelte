<!-- @component Previews an erasure, asks, and then shows its receipt. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { Dialog, Pill, Seq, TaskStatus } from "$kit";
  import { count } from "$lib/format";
  import { href, router } from "$lib/router.svelte";
  import { task } from "$lib/task.svelte";
  import type { Target } from "./erasing.svelte";
  import Preview from "./Preview.svelte";
  import Remains from "./Remains.svelte";

  const TITLES = {
    "peer.erase": "Erase this peer",
    "operator.erase": "Erase this operator",
    "event.erase": "Erase text from the trail",
  };

  let { target, onclose }: { target: Target; onclose: () => void } = $props();

  // A preview reads the whole trail, so it is drawn once and does not follow changes.
  const { operation, request } = untrack(() => target);
  const [preview, erasure] = [task(operation), task(operation)];
  void preview.run({ ...request, preview: true });

  let sure = $state(false);

  async function erase() {
    const erased = await erasure.run({ ...request, yes: true });
    if (erased && operation === "peer.erase") router.go(href("peers"));
  }
</script>

<Dialog title={TITLES[operation]} wide {onclose}>
  <TaskStatus task={preview} label="Finding what would go" />
  {#if erasure.data}
    {const { erasure: seq, complete, obstacle, bodies } = $derived(erasure.data)}
    <p role="status">
      {#if complete}
        <Pill tone="good" icon="check">Complete</Pill>
        The text of {count(bodies, "event")} is in no file of the home.
      {:else}
        <Pill tone="warn" icon="alert">Not complete</Pill>
        No view shows the text any more, but {obstacle}. It is tried again while the window is open,
        and Settings shows when it is complete.
      {/if}
      {#if seq}<Seq {seq} />{/if}
    </p>
    <Remains report={erasure.data} erased />
    <footer class="row end"><button onclick={onclose}>Done</button></footer>
  {:else if preview.data}
    <Preview report={preview.data} />
    <Remains report={preview.data} />
    <label class="row">
      <input type="checkbox" bind:checked={sure} /> I understand that this cannot be undone
    </label>
    <TaskStatus task={erasure} label="Erasing" />
    <footer class="row end">
      <button class="quiet" onclick={onclose}>Cancel</button>
      <button class="danger" disabled={!sure || erasure.busy} onclick={erase}>
        Erase for good
      </button>
    </footer>
  {/if}
</Dialog>
