<script lang="ts">
  import { Loaded, Panel } from "$kit";
  import { query } from "$lib/query.svelte";
  import { act } from "$lib/task.svelte";

  const SWITCHES = [
    {
      table: "permissions",
      name: "codex",
      label: "Answer Codex's permission requests here",
      hint: "While this window is open, Codex hides its own dialog for up to two minutes.",
    },
    {
      table: "messages",
      name: "peers_wake",
      label: "Let a peer's message wake an idle agent, or prolong its turn",
      hint: "Your own messages always do. Two peers could keep each other working.",
    },
  ];

  const config = query("config.show", () => ({}));
</script>

<Panel title="Messages and permissions">
  <Loaded query={config}>
    {#snippet children({ values })}
      {#each SWITCHES as { table, name, label, hint } (name)}
        {const settings = $derived(values[table] as Record<string, unknown> | undefined)}
        <label class="row">
          <input
            type="checkbox"
            checked={settings?.[name] === true}
            onchange={({ currentTarget }) =>
              act("config.set", { key: `${table}.${name}`, value: currentTarget.checked })}
          />
          <span class="grow">{label}<br /><span class="muted small">{hint}</span></span>
        </label>
      {/each}
    {/snippet}
  </Loaded>
</Panel>
