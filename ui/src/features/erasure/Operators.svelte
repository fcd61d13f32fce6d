<script lang="ts">
  import { Loaded, Panel, Pill, Text } from "$kit";
  import { query } from "$lib/query.svelte";
  import { erasing } from "./erasing.svelte";

  const operators = query("operator.list", () => ({}));
</script>

<Panel title="Operators" note="everyone who has acted in this home">
  <Loaded query={operators}>
    {#snippet children({ operators })}
      <ul class="rows">
        {#each operators as { id, name, present } (id)}
          <li class="row">
            <p class="grow">
              <Text value={name} />
              {#if present}<Pill>You</Pill>{/if}
            </p>
            <button class="quiet" onclick={() => erasing.operator(id)}>Erase…</button>
          </li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
</Panel>
