<script lang="ts">
  import { invoke } from "@tauri-apps/api/core";
  import { showSample } from "./sample";
</script>

{#await invoke<boolean>("sample") then shown}
  {#if shown}
    <div class="banner row">
      <p class="grow">
        <strong>A sample team.</strong>
        <span class="muted">It is made up, and lives in a home of its own.</span>
      </p>
      <button onclick={() => showSample(false)}>Leave the sample</button>
    </div>
  {/if}
{/await}
