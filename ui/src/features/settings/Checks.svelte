<script lang="ts">
  import { Field } from "$kit";
  import ConfigTable from "./ConfigTable.svelte";

  interface Check {
    command: string;
    dir?: string;
    timeout?: string;
    automatic?: boolean;
    repository?: string;
  }
</script>

<ConfigTable
  table="checks"
  title="Checks"
  note="commands that a claim may name as its source"
  noun="check"
  empty="None. A peer can name a check of yours, and can never supply a command."
  blank={{ command: "" } as Check}
  summary={({ command, automatic }) => (automatic ? `${command} (at each turn's end)` : command)}
  cleaned={(check) => ({
    ...check,
    dir: check.dir || undefined,
    timeout: check.timeout || undefined,
    automatic: check.automatic || undefined,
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
  {/snippet}
</ConfigTable>
