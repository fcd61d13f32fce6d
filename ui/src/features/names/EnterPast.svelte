<!-- @component Enters a name or a handle that a peer took in the past, under its date. -->
<script lang="ts">
  import { DayInput, Field, FormDialog, startOfDay } from "$kit";
  import { task } from "$lib/task.svelte";

  let { peer }: { peer: string } = $props();

  const BLANK = { kind: "name", text: "", since: "", reason: "" };

  const naming = task("name.record");
  const changing = task("peer.handle");
  let open = $state(false);
  let form = $state(BLANK);

  const isName = $derived(form.kind === "name");

  function begin() {
    form = { ...BLANK };
    open = true;
  }

  function enter() {
    const at = startOfDay(form.since);
    if (isName) return naming.run({ peer, name: form.text, at, reason: form.reason });
    return changing.run({ peer, handle: form.text, at });
  }
</script>

<button class="quiet" onclick={begin}>Enter a past name</button>
{#if open}
  <FormDialog
    title="Enter a past name or handle"
    submit="Enter"
    task={isName ? naming : changing}
    onsubmit={enter}
    onclose={() => (open = false)}
  >
    <Field label="What changed">
      <select bind:value={form.kind}>
        <option value="name">Its name</option>
        <option value="handle">Its handle</option>
      </select>
    </Field>
    <Field
      label={isName ? "Name" : "Handle"}
      hint="It holds until the next one in the history. If it is the last, it is the present one."
    >
      <input required bind:value={form.text} />
    </Field>
    <Field label="Since" hint="A day in UTC. The history will say that it was entered later.">
      <DayInput required bind:value={form.since} />
    </Field>
    {#if isName}
      <Field label="Reason" hint="Optional"><input bind:value={form.reason} /></Field>
    {/if}
  </FormDialog>
{/if}
