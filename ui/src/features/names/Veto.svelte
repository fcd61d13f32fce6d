<script lang="ts">
  import { Field, FormDialog, Text } from "$kit";
  import { may } from "$lib/api";
  import { moment } from "$lib/moment.svelte";
  import { task } from "$lib/task.svelte";

  interface Props {
    round: number;
    name: string;
    quiet?: boolean;
  }

  let { round, name, quiet = false }: Props = $props();

  const vetoing = task("name.veto");
  let reason = $state<string>();
</script>

{#if moment.live && may("name.veto")}<button class={{ quiet }} onclick={() => (reason = "")}>
    Veto
  </button>{/if}
{#if reason !== undefined}
  <FormDialog
    title="Veto a name"
    submit="Veto"
    danger
    task={vetoing}
    onsubmit={() => vetoing.run({ round, reason: reason ?? "" })}
    onclose={() => (reason = undefined)}
  >
    <p>If the peer already bears <Text value={name} quoted />, it goes back to its former name.</p>
    <Field label="Reason"><textarea required rows="2" bind:value={reason}></textarea></Field>
  </FormDialog>
{/if}
