<script lang="ts">
  import { Loaded, Panel, Text } from "$kit";
  import { openEvent } from "$lib/changes.svelte";
  import { clockTime, day, exactTime } from "$lib/format";

  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { href } from "$lib/router.svelte";
  import Subject from "./Subject.svelte";

  const feed = query("feed", () => ({ limit: 13, asOf: moment.asOf }));
  const today = $derived(day(feed.receipt?.asOf ?? 0));
</script>

<Panel title={moment.live ? "As it happens" : "Up to that moment"} bare>
  {#snippet actions()}<a class="link muted small" href={href("digest")}>Digest</a>{/snippet}
  <Loaded query={feed}>
    {#snippet children({ lines })}
      <ol class="surface rows feed">
        {#each lines as { seq, kind, at, subject, with: whose, verb, text } (seq)}
          {const open = () => openEvent({ seq, kind })}
          <li>
            <div class="row">
              <p class="grow clip">
                <Subject who={subject} />
                {#if whose}<span class="muted small">(with <Text value={whose} clip />)</span>{/if}
                <span class="muted" title={verb}>{verb}</span>
              </p>
              <button class="plain when" title="{exactTime(at)}. Show it in full" onclick={open}>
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
          <li class="muted">Nothing has happened yet.</li>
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
