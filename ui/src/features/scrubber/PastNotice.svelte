<script lang="ts">
  import { Text } from "$kit";
  import { exactTime, shortName } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";

  /** What happened at this very moment, as it does after a step. */
  const feed = query("feed", () =>
    moment.asOf ? { since: moment.asOf, asOf: moment.asOf, limit: 1 } : null,
  );
  const line = $derived(feed.data?.lines[0]);
</script>

{#if moment.asOf}
  <div class="banner row">
    <p class="grow clip" role="status">
      <strong>As it was on {exactTime(moment.asOf)}.</strong>
      {#if line}
        <Text value={shortName(line.subject.name)} />
        {line.verb}{line.verb && line.text && ":"}
        <Text value={line.text} />
      {:else}
        <span class="muted">Go back to live to act.</span>
      {/if}
    </p>
    <button onclick={() => (moment.asOf = undefined)}>Back to live</button>
  </div>
{/if}
