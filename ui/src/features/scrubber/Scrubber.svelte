<!-- @component Takes every screen back to a moment of the record. -->
<script lang="ts">
  import { Pill } from "$kit";
  import { day, dayAndTime } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import MomentDialog from "./MomentDialog.svelte";

  const STEPS = 1000;

  const status = query("status", () => ({}));
  const first = $derived(status.data?.peers ? status.data.firstAt : undefined);

  let typing = $state(false);

  function position(start: number) {
    return moment.live ? STEPS : Math.round((STEPS * (moment.now - start)) / (Date.now() - start));
  }

  function scrub(start: number, step: number) {
    const at = start + ((Date.now() - start) * step) / STEPS;
    moment.asOf = step < STEPS ? new Date(at).toISOString() : undefined;
  }
</script>

{#if first}
  {const start = $derived(Date.parse(first))}
  <div class="row scrubber">
    <span class="mono muted number">{day(first)}</span>
    <input
      class="grow"
      type="range"
      aria-label="Time"
      aria-valuetext={moment.asOf ? dayAndTime(moment.asOf) : "Live"}
      max={STEPS}
      bind:value={() => position(start), (step) => scrub(start, step)}
    />
  </div>
  <!-- As wide live as in the past, so that the slider does not move under the pointer. -->
  <div class="row end state">
    <button class="plain" title="Go to an exact time" onclick={() => (typing = true)}>
      {#if moment.asOf}
        <Pill tone="warn" icon="clock">Past</Pill>
      {:else}
        <Pill tone="good" icon="dot">Live</Pill>
      {/if}
    </button>
  </div>
{/if}
{#if typing}<MomentDialog onclose={() => (typing = false)} />{/if}

<style>
  .scrubber {
    flex: 0 1 400px;
    min-width: 170px;
  }

  .state {
    flex: 0 0 58px;
  }
</style>
