<script lang="ts">
  import { exactTime } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
</script>

{#if moment.asOf}
  <div class="banner row">
    <p class="grow">
      <strong>As it was on {exactTime(moment.asOf)}.</strong>
      <span class="muted">Go back to live to act.</span>
    </p>
    <button onclick={() => (moment.asOf = undefined)}>Back to live</button>
  </div>
{/if}
