<script lang="ts">
  import { Field, FormDialog, Panel, Text } from "$kit";
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { task } from "$lib/task.svelte";

  let { peer }: { peer: Card } = $props();

  const change = task("peer.handle");
  let handle = $state<string>();

  const facts = $derived({
    Id: [peer.id],
    Handles: peer.handles.map((known) => `@${known}`),
    Signatures: peer.signatures.map(({ name, email }) => `${name} <${email}>`),
  });
</script>

<Panel title="Known as" note="only the id lasts">
  {#snippet actions()}
    {#if moment.live}<button class="quiet" onclick={() => (handle = "")}>Change handle</button>{/if}
  {/snippet}
  <dl class="facts">
    {#each Object.entries(facts).filter(([, values]) => values.length) as [name, values] (name)}
      <dt>{name}</dt>
      <dd class="mono">
        {#each values as value, index (index)}<p><Text {value} /></p>{/each}
      </dd>
    {/each}
  </dl>
</Panel>

{#if handle !== undefined}
  <FormDialog
    title="Change the handle"
    submit="Change"
    task={change}
    onsubmit={() => change.run({ peer: peer.id, handle: handle ?? "" })}
    onclose={() => (handle = undefined)}
  >
    <Field label="New handle" hint="The old one still resolves, and the name stays as it is.">
      <input required bind:value={handle} />
    </Field>
  </FormDialog>
{/if}
