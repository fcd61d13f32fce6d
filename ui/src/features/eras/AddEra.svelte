<script lang="ts">
  import { DayInput, Field, FormDialog, startOfDay } from "$kit";
  import { task } from "$lib/task.svelte";

  let { peer }: { peer: string } = $props();

  const BLANK = { model: "", since: "", until: "", tier: "", harness: "", capabilities: "" };

  const adding = task("era.add");
  let open = $state(false);
  let form = $state(BLANK);

  function begin() {
    form = { ...BLANK };
    open = true;
  }

  function add() {
    return adding.run({
      peer,
      model: form.model,
      since: startOfDay(form.since),
      until: form.until ? startOfDay(form.until) : undefined,
      tier: form.tier.trim() || undefined,
      harness: form.harness.trim() || undefined,
      capabilities: form.capabilities.split(",").filter((capability) => capability.trim()),
    });
  }
</script>

<button class="quiet" onclick={begin}>Add an era</button>
{#if open}
  <FormDialog
    title="Add an era"
    submit="Add"
    task={adding}
    onsubmit={add}
    onclose={() => (open = false)}
  >
    <Field label="Model" hint="Your word outranks what was observed. No event is rewritten.">
      <input required bind:value={form.model} />
    </Field>
    <div class="pairs">
      <Field label="Since" hint="A day in UTC">
        <DayInput required bind:value={form.since} />
      </Field>
      <Field label="Until" hint="Empty: it has not ended">
        <DayInput bind:value={form.until} />
      </Field>
      <Field label="Tier" hint="Optional, such as frontier"><input bind:value={form.tier} /></Field>
      <Field label="Agent" hint="Optional, such as codex">
        <input bind:value={form.harness} />
      </Field>
    </div>
    <Field label="Capabilities" hint="Optional, with commas between them">
      <input bind:value={form.capabilities} />
    </Field>
  </FormDialog>
{/if}

<style>
  .pairs {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px;
  }
</style>
