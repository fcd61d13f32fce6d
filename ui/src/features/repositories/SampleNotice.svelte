<script lang="ts">
  import { HOUR } from "$lib/format";
  import { pretendAbsence } from "../digest/absence.svelte";
  import { showSample, showsSample } from "./sample";

  const NIGHT = 7 * HOUR;
</script>

{#await showsSample() then shown}
  {#if shown}
    <div class="banner row" {@attach () => pretendAbsence(NIGHT)}>
      <p class="grow">
        <strong>A sample team.</strong>
        <span class="muted">It is made up, and lives in a home of its own.</span>
      </p>
      <button onclick={() => showSample(false)}>Leave the sample</button>
    </div>
  {/if}
{/await}
