<script lang="ts">
  import { showSample, showsSample } from "./sample";
</script>

{#await showsSample() then shown}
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
