<!-- @component A task's progress with a way to stop it, or its failure. -->
<script lang="ts">
  import type { Operation } from "$lib/api";
  import { number } from "$lib/format";
  import type { Task } from "$lib/task.svelte";
  import ErrorNote from "./ErrorNote.svelte";

  interface Props {
    task: Pick<Task<Operation>, "busy" | "progress" | "error" | "cancel">;
    label?: string;
  }

  let { task, label = "Working" }: Props = $props();

  const { done, total } = $derived(task.progress ?? { done: 0, total: null });
</script>

{#if task.busy}
  <div class="row" role="status" aria-busy="true">
    <span class="muted">{label}…</span>
    <progress class="grow" aria-label={label} {...total ? { value: done, max: total } : {}}
    ></progress>
    {#if done > 0}
      <span class="mono muted">{number(done)}{total ? ` of ${number(total)}` : ""}</span>
    {/if}
    <button type="button" onclick={() => task.cancel()}>Stop</button>
  </div>
{:else if task.error}
  <ErrorNote error={task.error} />
{/if}
