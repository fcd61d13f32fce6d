<!-- @component What a peer is doing or waiting for, and for how long. Its parent lays the two out. -->
<script lang="ts">
  import { Icon, Text } from "$kit";
  import type { Card } from "$lib/features";
  import { age, exactTime } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { stateOf } from "./state";

  let { peer }: { peer: Card } = $props();

  const { label, tone, icon, since } = $derived(stateOf(peer));
</script>

<span class="clip label" data-activity={peer.activity} style:color="var(--{tone}, var(--muted))">
  <span class="mark"><Icon name={icon} /></span><Text value={label} />
</span>
<span class="muted small age">
  {#if since}
    <time datetime={since} title="Since {exactTime(since)}">
      {age(moment.now - Date.parse(since))}
    </time>
  {/if}
  {#if peer.readOnlyRuns}
    <span title="Another run of this peer can read the record, but not add to it">
      · +{peer.readOnlyRuns} read-only
    </span>
  {/if}
</span>

<style>
  .label {
    font-size: 13px;
    font-weight: 500;
  }

  .mark {
    display: inline-block;
    width: 17px;
    font-size: 11.5px;
  }

  .age {
    flex: none;
    padding-left: var(--age-indent, 0);
    white-space: nowrap;
  }
</style>
