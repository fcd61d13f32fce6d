<!-- @component Where a persona stands, and the one thing to do next: Wake, Ask or Recover. -->
<script lang="ts">
  import { Pill, TaskStatus, Text, type Tone } from "$kit";
  import { harmless } from "$lib/format";
  import { act, task } from "$lib/task.svelte";
  import { tokens, type Persona } from "./persona";
  import Stepper from "./Stepper.svelte";
  import WakeForm from "./WakeForm.svelte";

  let { persona }: { persona: Persona } = $props();

  const STATES: Record<Persona["runtimeState"], [string, Tone]> = {
    DORMANT: ["Dormant", "neutral"],
    BOUND_NOT_INFERENCING: ["Bound, not inferencing", "info"],
    INFERENCING: ["Inferencing", "good"],
    CHECKPOINTING: ["Checkpointing", "good"],
    NEEDS_RECOVERY: ["Needs recovery", "bad"],
  };

  const asking = task("persona.run");
  let question = $state("");

  const [label, tone] = $derived(STATES[persona.runtimeState]);
  const token = $derived(persona.lastWake ? tokens.get(persona.lastWake.wake) : undefined);
  const { modelId, endpoint } = $derived(persona.modelBinding);

  async function ask(event: SubmitEvent) {
    event.preventDefault();
    if (await asking.run({ question }, token)) question = "";
  }
</script>

<section class="stack" aria-label="Persona">
  <header class="row">
    <h3 class="grow">Persona</h3>
    <Pill {tone} title={persona.runtimeState}>{label}</Pill>
  </header>
  <p class="muted small clamp" title={harmless(persona.dir)}>
    Commits as <Text value={persona.author.name} />, for <Text value={persona.responsibleHuman} />.
    Pinned to
    <Text value={modelId} /> at <Text value={endpoint} />.
  </p>
  {#if !persona.endpointApproved}
    <div class="row">
      <p class="grow small">
        This endpoint is not on loopback. A question sends it the allowlisted files.
      </p>
      <button onclick={() => act("persona.approve", { url: endpoint })}>Approve it</button>
    </div>
  {/if}
  <TaskStatus task={asking} label="Asking" />
  {#if persona.runtimeState === "NEEDS_RECOVERY"}
    <div class="row">
      <p class="grow small">Its last cycle was cut short. Recovery keeps your own edits.</p>
      <button
        class="primary"
        onclick={() => act("persona.recover", { dir: persona.dir }, "Recovered")}
      >
        Recover
      </button>
    </div>
  {:else if persona.runtimeState === "DORMANT"}
    <WakeForm {persona} onwake={() => (asking.error = undefined)} />
  {:else if !token}
    <p class="muted small">It was woken elsewhere, and only that wake's token can ask it.</p>
  {:else if persona.runtimeState === "BOUND_NOT_INFERENCING" && !asking.busy}
    <form class="row" onsubmit={ask}>
      <input
        class="grow"
        required
        aria-label="Question"
        placeholder="One question"
        bind:value={question}
        {@attach (input) => input.focus()}
      />
      <button class="primary" disabled={!persona.endpointApproved}>Ask</button>
    </form>
  {/if}
  {#if persona.lastWake}<Stepper cycle={persona.lastWake} explain={!asking.error} />{/if}
</section>

<style>
  section {
    width: 100%;
    margin-top: 8px;
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
</style>
