<script lang="ts">
  import { Field, FormDialog, Replaces, Time } from "$kit";
  import { task } from "$lib/task.svelte";

  /** `until` is the end of the period that is running, if one is. */
  let { peer, until }: { peer: string; until?: string | null } = $props();

  const setting = task("probe.baseline");
  let span = $state<string>();
</script>

<button class="quiet" onclick={() => (span = "14d")}>Baseline period</button>
{#if span !== undefined}
  <FormDialog
    title="Give it a baseline period"
    submit="Begin"
    task={setting}
    onsubmit={() => setting.run({ peer, for: span ?? "" })}
    onclose={() => (span = undefined)}
  >
    <p>
      Meanwhile its self-view leaves out habits, lanes and self-descriptions, so that the probe
      learns how it works before it has seen them. Without a period, only its lanes wait for a
      baseline.
    </p>
    <Field label="Length" hint="Such as 36h or 14d"><input required bind:value={span} /></Field>
    {#if until}
      <Replaces>Its present period runs until <Time at={until} form="dayAndTime" />.</Replaces>
    {/if}
  </FormDialog>
{/if}
