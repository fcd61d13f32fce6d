<!-- @component The switch for excerpts of what agents are asked and say. -->
<script lang="ts">
  import { Loaded, Panel, TaskStatus } from "$kit";
  import { query } from "$lib/query.svelte";
  import { task } from "$lib/task.svelte";

  const config = query("config.show", () => ({}));
  const set = task("config.set");
</script>

<Panel title="Tasks and answers">
  <Loaded query={config}>
    {#snippet children({ values })}
      <label class="row">
        <input
          type="checkbox"
          disabled={set.busy}
          bind:checked={
            () => values.keep_text === true, (value) => set.run({ key: "keep_text", value })
          }
        />
        Keep excerpts of prompts, answers, plans and commands
      </label>
      <p class="muted">
        They show you what each agent is doing, and let its next run carry on. They are short, have
        secrets masked, and only you and that peer can read them. Turning this off keeps no more,
        and erases none.
      </p>
      <TaskStatus task={set} />
    {/snippet}
  </Loaded>
</Panel>
