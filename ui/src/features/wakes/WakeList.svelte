<script lang="ts">
  import { Loaded, Seq, Text, Time } from "$kit";
  import { duration } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { filtered, href } from "$lib/router.svelte";
  import StatePill from "../peers/StatePill.svelte";

  let { peer }: { peer: string } = $props();

  const list = query("wake.list", () => ({ peer, limit: 5, asOf: moment.asOf }));
</script>

<Loaded query={list}>
  {#snippet children({ wakes, more })}
    <ul class="rows">
      {#each wakes as wake (wake.seq)}
        {const end = $derived(wake.endedAt ? Date.parse(wake.endedAt) : moment.now)}
        {const details = $derived([wake.harness, wake.branch, wake.reason].filter(Boolean))}
        <li class="row">
          <a class="link mono muted" href={href("wakes", wake.seq)} title="Open this run">
            <Time at={wake.beganAt} form="dayAndTime" />
          </a>
          <StatePill peer={wake} ofRun />
          <p class="grow clamp">
            {duration(end - Date.parse(wake.beganAt))}
            {#if details.length > 0}<span class="muted">
                · <Text value={details.join(" · ")} />
              </span>{/if}
          </p>
          <Seq seq={wake.stateSeq} />
        </li>
      {/each}
    </ul>
    {#if more}
      <a class="link muted small" href={filtered("trail", { peer, kind: "wake.began" })}>
        Earlier runs are on the trail
      </a>
    {/if}
  {/snippet}
</Loaded>
