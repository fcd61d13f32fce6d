<script lang="ts">
  import { Field } from "$kit";
  import ConfigTable from "./ConfigTable.svelte";

  interface Check {
    command: string;
    dir?: string;
    timeout?: string;
    automatic?: boolean;
    peers?: boolean;
    repository?: string;
  }

  function summary({ command, automatic, peers }: Check) {
    const starts = [];
    if (automatic) starts.push("at each turn's end");
    if (peers) starts.push("peers may start it");
    return starts.length > 0 ? `${command} (${starts.join("; ")})` : command;
  }
</script>

<ConfigTable
  table="checks"
  title="Checks"
  note="commands that a claim may name as its source"
  noun="check"
  empty="None. A peer can start a check only if you allow it, and can never supply a command."
  blank={{ command: "" } as Check}
  {summary}
  cleaned={(check) => ({
    ...check,
    dir: check.dir || undefined,
    timeout: check.timeout || undefined,
    automatic: check.automatic || undefined,
    peers: check.peers || undefined,
    repository: (check.automatic && check.repository) || undefined,
  })}
>
  {#snippet fields({ entry: check })}
    <Field label="Command" hint="It runs in your shell, and passes with exit status 0.">
      <input required bind:value={check.command} />
    </Field>
    <Field label="Folder" hint="The default is the work tree of the peer that names it.">
      <input bind:value={check.dir} />
    </Field>
    <Field label="Time limit" hint="Such as 90s or 15m. The default is 5m.">
      <input bind:value={check.timeout} />
    </Field>
    <label class="row">
      <input type="checkbox" bind:checked={check.automatic} /> Run it when a turn ends in a work tree
      that has changed
    </label>
    {#if check.automatic}
      <Field label="Only in this repository" hint="By its name. The default is every repository.">
        <input bind:value={check.repository} />
      </Field>
    {/if}
    <label class="row">
      <input type="checkbox" bind:checked={check.peers} /> Let peers start it
    </label>
    <p class="muted small">
      Either way it runs the peer's code with your rights, outside the agent's sandbox.
    </p>
  {/snippet}
</ConfigTable>
