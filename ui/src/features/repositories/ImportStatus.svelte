<script lang="ts">
  import { onMount } from "svelte";
  import { TaskStatus } from "$kit";
  import { transport } from "$lib/transport";
  import { gitImport, importLaunched, linesImport } from "./importing";

  onMount(async () => {
    await transport.onLaunch(importLaunched);
    await importLaunched();
  });
</script>

{#each [gitImport, linesImport] as task (task)}
  {#if task.busy || task.error}
    <div class="banner row">
      <div class="grow"><TaskStatus {task} label="Importing" /></div>
      {#if task.error}<button onclick={() => (task.error = undefined)}>Dismiss</button>{/if}
    </div>
  {/if}
{/each}
