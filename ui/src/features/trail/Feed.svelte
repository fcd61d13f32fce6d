<script lang="ts">
  import { Loaded, Panel, Text } from "$kit";
  import { clockTime, day, exactTime } from "$lib/format";
  import { inspector } from "$lib/inspector.svelte";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import Subject from "./Subject.svelte";

  const log = query("log", () => ({ limit: 13, asOf: moment.asOf }));
  const today = $derived(day(log.receipt?.asOf ?? 0));
</script>

<Panel title={moment.live ? "As it happens" : "Up to that moment"} bare>
  <Loaded query={log}>
    {#snippet children({ events })}
      <ol class="surface rows feed">
        {#each events as { seq, at, subject, verb, text } (seq)}
          {const open = () => (inspector.seq = seq)}
          <li>
            <div class="row">
              <p class="grow clip">
                <Subject who={subject} /> <span class="muted" title={verb}>{verb}</span>
              </p>
              <button class="plain when" title="{exactTime(at)}. Open this event" onclick={open}>
                <span class="mono muted">{day(at) === today ? clockTime(at) : day(at)}</span>
              </button>
            </div>
            {#if text}
              <button class="plain what" tabindex="-1" onclick={open}>
                <span class="clip"><Text value={text} clip /></span>
              </button>
            {/if}
          </li>
        {:else}
          <li class="muted">Nothing had happened yet.</li>
        {/each}
      </ol>
    {/snippet}
  </Loaded>
</Panel>

<style>
  p {
    --clip-width: 9em;
  }

  ol {
    padding: 2px 16px;
  }

  button.when {
    flex: none;
  }

  .what {
    display: flex;
    max-width: 100%;
  }
</style>
