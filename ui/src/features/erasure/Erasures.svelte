<script lang="ts">
  import { Loaded, Panel, Pill, Seq, TaskStatus, Text, Time } from "$kit";
  import { count } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import { task } from "$lib/task.svelte";

  const list = query("erasure.list", () => ({}));
  const resuming = task("erasure.resume");
</script>

<Panel title="Erasures">
  {#snippet actions()}
    {#if list.data?.complete === false}
      <button disabled={resuming.busy} onclick={() => resuming.run({})}>Finish now</button>
    {/if}
  {/snippet}
  <TaskStatus task={resuming} label="Erasing" />
  <Loaded query={list}>
    {#snippet children({ erasures, total, complete })}
      {#if !complete && resuming.data?.obstacle}
        <p role="status">Not complete: <Text value={resuming.data.obstacle} />.</p>
      {/if}
      <ul class="rows">
        {#each erasures as { seq, at, of, bodies, completedAt } (seq)}
          <li class="row">
            <Seq {seq} />
            <span class="grow mono clip">{of}</span>
            <span class="muted">{count(bodies, "event")} · <Time {at} /></span>
            <Pill tone={completedAt ? "good" : "warn"}>
              {completedAt ? "Complete" : "Unfinished"}
            </Pill>
          </li>
        {:else}
          <li class="muted">
            None. Erase a peer from its page, and one event's text from the event itself.
          </li>
        {/each}
        {#if total > erasures.length}
          <li class="muted small">{count(total - erasures.length, "older erasure")}</li>
        {/if}
      </ul>
    {/snippet}
  </Loaded>
</Panel>
