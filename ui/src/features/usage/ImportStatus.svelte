<!-- @component The progress of reading the agents' logs, and what could not be read. -->
<script lang="ts">
  import { TaskStatus, Text } from "$kit";
  import { count } from "$lib/format";
  import { sessionsImport as task } from "./importing";
</script>

{#if task.busy || task.error}
  <div class="banner row">
    <div class="grow"><TaskStatus {task} label="Reading logs" /></div>
    {#if task.error}<button onclick={() => (task.error = undefined)}>Dismiss</button>{/if}
  </div>
{:else if task.data && task.data.unreadable > 0}
  <div class="banner row" role="alert">
    <p class="grow">
      {count(task.data.unreadable, "log")} could not be read. The first:
      <Text value={task.data.faults[0] ?? ""} />
    </p>
    <button onclick={() => (task.data = undefined)}>Dismiss</button>
  </div>
{/if}
