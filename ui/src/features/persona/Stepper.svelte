<!-- @component A wake's lifecycle. A step is ticked only if the trail holds its event. -->
<script lang="ts">
  import { Icon, Seq, Text } from "$kit";
  import { href } from "$lib/router.svelte";
  import type { Persona } from "./persona";

  let { cycle, explain }: { cycle: NonNullable<Persona["lastWake"]>; explain: boolean } = $props();

  const STEPS = {
    WAKING: "Wake verified",
    BRAIN_BOUND: "Brain bound",
    ORGAN_ACTIVE: "Organ active, read-only",
    ASKING: "Question put",
    ANSWERED: "Answer received",
    CHECKPOINTED: "Checkpoint committed",
    DORMANT: "Dormant",
  };

  const INFERENCE = {
    "not-started": "No inference started",
    unconfirmed: "Inference may have started",
    confirmed: "Inference ran",
  };
</script>

<ol aria-label="Lifecycle">
  {#each Object.entries(STEPS) as [name, label] (name)}
    {const reached = $derived(cycle.steps.find(({ step }) => step === name))}
    <li class={["row", { reached }]}>
      <Icon name={reached ? "check" : cycle.outcome ? "minus" : "dashed"} />
      <span class={["grow", { muted: !reached }]}>{label}</span>
      {#if reached}
        <Seq seq={reached.seq} />
      {:else}
        <span class="visually-hidden">not reached</span>
      {/if}
    </li>
  {/each}
</ol>
<p class="small">
  {INFERENCE[cycle.inference]} in
  <a class="link" href={href("wakes", cycle.wake)}>run #{cycle.wake}</a>.
  {#if explain && cycle.cause}It ended because <Text value={cycle.cause} />.{/if}
</p>

<style>
  li {
    padding-block: 2px;
    color: var(--muted);
  }

  .reached {
    color: var(--good);
  }

  .reached .grow {
    color: var(--text);
  }
</style>
