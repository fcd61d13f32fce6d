<!-- @component The checks that came from a backup, which run only once the operator allows them. -->
<script lang="ts">
  import { Text } from "$kit";
  import { query } from "$lib/query.svelte";
  import { act } from "$lib/task.svelte";

  type Checks = Record<string, { command: string; approved?: boolean }>;

  const config = query("config.show", () => ({}));
  const checks = $derived(Object.entries((config.data?.values.checks ?? {}) as Checks));
  const waiting = $derived(checks.filter(([, check]) => check.approved === false));

  function allow(name: string) {
    // A JSON string is also a quoted TOML key.
    return act("config.set", { key: `checks.${JSON.stringify(name)}.approved`, value: true });
  }
</script>

{#if waiting.length > 0}
  <p><strong>These checks came from a backup, and do not run until you allow them.</strong></p>
  <ul class="rows" aria-label="Checks that wait">
    {#each waiting as [name, { command }] (name)}
      <li class="row">
        <div class="grow">
          <h3 class="clip"><Text value={name} clip /></h3>
          <p class="mono muted"><Text value={command} /></p>
        </div>
        <button onclick={() => allow(name)}>Allow</button>
      </li>
    {/each}
  </ul>
{/if}
