<script lang="ts">
  import { listen } from "@tauri-apps/api/event";
  import { onMount } from "svelte";
  import { TaskStatus } from "$kit";
  import { gitImport, importLaunched, linesImport } from "./importing";

  onMount(() => void listen("launched", importLaunched).then(importLaunched));
</script>

{#each [gitImport, linesImport] as task (task)}
  {#if task.busy || task.error}
    <div class="banner row">
      <div class="grow"><TaskStatus {task} label="Importing" /></div>
      {#if task.error}<button onclick={() => (task.error = undefined)}>Dismiss</button>{/if}
    </div>
  {/if}
{/each}
