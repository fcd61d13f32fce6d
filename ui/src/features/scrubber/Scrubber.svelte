<!-- @component Takes every screen back to a moment of the record, by dragging or step by step. -->
<script lang="ts">
  import { Icon, Pill } from "$kit";
  import { DAY, dayAndTime, HOUR } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import MomentDialog from "./MomentDialog.svelte";
  import { step } from "./stepping";

  const STEPS = 1000;
  const REACHES = {
    "12 hours": 12 * HOUR,
    "2 days": 2 * DAY,
    "30 days": 30 * DAY,
    "All time": Infinity,
  };

  const status = query("status", () => ({}));
  const first = $derived(status.data?.peers ? status.data.firstAt : undefined);

  let reach = $state<keyof typeof REACHES>("All time");
  let typing = $state(false);

  function start() {
    return Math.max(first ? Date.parse(first) : 0, Date.now() - REACHES[reach]);
  }

  function position() {
    if (moment.live) return STEPS;
    return Math.round((STEPS * (moment.now - start())) / (Date.now() - start()));
  }

  function scrub(to: number) {
    const at = start() + ((Date.now() - start()) * to) / STEPS;
    moment.asOf = to < STEPS ? new Date(at).toISOString() : undefined;
  }
</script>

{#if first}
  <div class="row scrubber">
    <select aria-label="How far back the slider reaches" bind:value={reach}>
      {#each Object.keys(REACHES) as label (label)}<option>{label}</option>{/each}
    </select>
    <input
      class="grow"
      type="range"
      aria-label="Time"
      aria-valuetext={moment.asOf ? dayAndTime(moment.asOf) : "Live"}
      max={STEPS}
      bind:value={position, scrub}
    />
    <button
      class="quiet icon"
      aria-label="Step back"
      title="Step back to the last thing that happened"
      onclick={() => step("back")}
    >
      <Icon name="left" />
    </button>
    <button
      class="quiet icon"
      aria-label="Step forward"
      title="Step forward to the next thing that happened"
      aria-disabled={moment.live}
      onclick={() => step("forward")}
    >
      <Icon name="right" />
    </button>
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
    flex: 0 1 460px;
    gap: 2px;
    min-width: 170px;
  }

  select {
    flex: none;
    margin-right: 4px;
    border-color: transparent;
    background-color: transparent;
    color: var(--muted);
    font-size: 12px;
  }

  .state {
    flex: 0 0 58px;
  }
</style>
