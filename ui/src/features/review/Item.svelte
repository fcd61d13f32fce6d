<script lang="ts">
  import { Avatar, PeerLink, Seq, Slots, Text, Time } from "$kit";
  import { contributions, type ReviewItem } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { act } from "$lib/task.svelte";
  import Resolve from "./Resolve.svelte";

  let { item }: { item: ReviewItem } = $props();

  const twin = $derived(item.kind === "link" && item.other);
  const dismiss = () => act("review.resolve", { id: item.id, verdict: "dismissed" });
</script>

<li class="row" data-kind={item.kind}>
  <Avatar peer={item.peer} size={28} />
  <div class="grow">
    <!-- WebKit cuts a name that ends a clamped line, however much room there is. -->
    <p class={{ clamp: !twin }}>
      <PeerLink peer={item.peer} />
      {#if twin}
        and <PeerLink peer={twin} />
      {:else}
        <Text value={item.text} quoted={item.kind !== "probe" && item.kind !== "credit"} />
      {/if}
    </p>
    <div class="muted small">
      {#each [...(twin ? [item.text] : []), ...item.detail.split("\n")] as line, index (index)}
        <p class="clamp"><Text value={line} ours /></p>
      {/each}
      {#if item.kind === "credit" && item.other}
        <p>For now it counts for <PeerLink peer={item.other} />.</p>
      {/if}
      <p class="row wrap">
        <Time at={item.at} />
        {#each new Set(item.evidence) as seq (seq)}<Seq {seq} />{/each}
      </p>
    </div>
  </div>
  {#if moment.takesWrites}
    <Slots slots={contributions("reviewActions")} props={{ item }} />
    {#if item.kind === "link"}
      <button class="quiet" onclick={dismiss}>Not the same</button>
    {:else if item.kind !== "credit"}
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
