<script lang="ts">
  import { Avatar, PeerLink, Seq, Slots, Text, Time } from "$kit";
  import { contributions, type ReviewItem } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { act } from "$lib/task.svelte";
  import Resolve from "./Resolve.svelte";

  let { item }: { item: ReviewItem } = $props();

  const dismiss = () => act("review.resolve", { id: item.id, verdict: "dismissed" });
</script>

<li class="row" data-kind={item.kind}>
  <Avatar peer={item.peer} size={28} />
  <div class="grow">
    <p class="clamp">
      <PeerLink peer={item.peer} />
      {#if item.other}
        and <PeerLink peer={item.other} />
      {:else}
        <Text value={item.text} quoted={item.kind !== "probe"} />
      {/if}
    </p>
    <div class="muted small">
      {#each [...(item.other ? [item.text] : []), ...item.detail.split("\n")] as line, index (index)}
        <p class="clamp"><Text value={line} /></p>
      {/each}
      <p class="row wrap">
        <Time at={item.at} />
        {#each new Set(item.evidence) as seq (seq)}<Seq {seq} />{/each}
      </p>
    </div>
  </div>
  {#if moment.live}
    <Slots slots={contributions("reviewActions")} props={{ item }} />
    {#if item.kind === "link"}
      <button class="quiet" onclick={dismiss}>Not the same</button>
    {:else}
      <Resolve {item} />
    {/if}
  {/if}
</li>

<style>
  li {
    align-items: start;
    gap: 10px;
  }
</style>
