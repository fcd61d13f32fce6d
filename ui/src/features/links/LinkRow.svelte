<!-- @component What helps to judge a link: a peer's name, addresses and dates. -->
<script lang="ts">
  import { Text, Time } from "$kit";
  import type { Data } from "$lib/api";
  import { count, day } from "$lib/format";

  let { record }: { record: Data<"peer.links">["peer"] } = $props();

  const addresses = $derived(record.signatures.map(({ email }) => email).filter(Boolean));
</script>

<span class="grow lines">
  <span class="clip">
    <Text value={record.name} />
    <span class="muted">@<Text value={record.handle ?? record.id} /></span>
  </span>
  <span class="muted small clip"><Text value={addresses.join(", ") || "No address"} /></span>
  <span class="muted small">
    <Time at={record.firstSeenAt} form="day" />
    {#if record.lastActiveAt && day(record.lastActiveAt) !== day(record.firstSeenAt)}to <Time
        at={record.lastActiveAt}
        form="day"
      />{/if}
    {#if record.deeds !== null}· {count(record.deeds, "piece of work", "pieces of work")}{/if}
  </span>
</span>

<style>
  .lines {
    display: grid;
  }
</style>
