<script lang="ts">
  import { Loaded, Panel, Pill, Text } from "$kit";
  import { query } from "$lib/query.svelte";

  const config = query("config.show", () => ({}));
</script>

<Panel title="This home">
  <Loaded query={config}>
    {#snippet children({ path, operator, unknownKeys })}
      <dl class="facts">
        <dt>Operator</dt>
        <dd><Text value={operator} /></dd>
        <dt>Configuration</dt>
        <dd class="mono"><Text value={path} /></dd>
        {#each unknownKeys as key (key)}
          <dt><Pill tone="warn">Unknown key</Pill></dt>
          <dd><code><Text value={key} /></code> has no effect</dd>
        {/each}
      </dl>
    {/snippet}
  </Loaded>
</Panel>
