<script lang="ts">
  import { Field, FormDialog, Panel, Text } from "$kit";
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { task } from "$lib/task.svelte";

  let { peer }: { peer: Card } = $props();

  const change = task("peer.handle");
  let handle = $state<string>();
</script>

<Panel title="Known as" note="names and handles may change, and the id never does">
  {#snippet actions()}
    {#if moment.takesWrites}<button class="quiet" onclick={() => (handle = "")}>
        Change handle
      </button>{/if}
  {/snippet}
  <dl class="facts">
    <dt>Id</dt>
    <dd class="mono">{peer.id}</dd>
    {#if peer.handles.length > 0}
      <dt>Handles</dt>
      <dd class="mono">
        {#each peer.handles as value (value)}<p>@<Text {value} /></p>{/each}
      </dd>
    {/if}
    {#if peer.signatures.length > 0}
      <dt>Commits as</dt>
      <dd class="mono">
        {#each peer.signatures as { name, email }, index (index)}
          <p>
            <Text value={name} />
            {#if email}<Text value="<{email}>" ours />{/if}
          </p>
        {/each}
      </dd>
    {/if}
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
    <Field label="New handle" hint="The old one still works, and the name stays as it is.">
      <input required bind:value={handle} />
    </Field>
  </FormDialog>
{/if}
