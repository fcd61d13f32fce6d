<!-- @component A dialog that runs one task. It closes when `onsubmit` resolves to a result. -->
<script lang="ts">
  import type { ComponentProps, Snippet } from "svelte";
  import Dialog from "./Dialog.svelte";
  import TaskStatus from "./TaskStatus.svelte";

  interface Props {
    title: string;
    /** The label of the button that submits. */
    submit: string;
    task: ComponentProps<typeof TaskStatus>["task"];
    onsubmit: () => Promise<unknown>;
    onclose: () => void;
    danger?: boolean;
    wide?: boolean;
    children: Snippet;
  }

  let { title, submit, task, onsubmit, onclose, danger, wide, children }: Props = $props();

  // A task may still hold the failure of an earlier opening.
  let submitted = $state(false);

  async function send(event: SubmitEvent) {
    event.preventDefault();
    submitted = true;
    if (await onsubmit()) onclose();
  }
</script>

<Dialog {title} {onclose} {wide}>
  <form class="stack" onsubmit={send}>
    {@render children()}
    {#if submitted}<TaskStatus {task} />{/if}
    <footer class="row end">
      <button type="button" class="quiet" onclick={onclose}>Cancel</button>
      <button class={danger ? "danger" : "primary"} disabled={task.busy}>{submit}</button>
    </footer>
  </form>
</Dialog>
