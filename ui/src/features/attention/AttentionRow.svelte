<script lang="ts">
  import type { ComponentProps } from "svelte";
  import { Icon, PeerLink, Pill, Slots, Text, Time } from "$kit";
  import { contributions, type AttentionItem } from "$lib/features";
  import { sentence } from "$lib/format";
  import { inspector } from "$lib/inspector.svelte";
  import { moment } from "$lib/moment.svelte";
  import { act } from "$lib/task.svelte";

  let { item }: { item: AttentionItem } = $props();

  type Look = Pick<ComponentProps<typeof Pill>, "tone" | "icon">;

  const LOOKS: Partial<Record<AttentionItem["kind"], Look>> = {
    lapsed: { tone: "bad", icon: "dashed" },
    overlap: { tone: "warn", icon: "alert" },
    refuted: { tone: "bad", icon: "cross" },
    stale: { tone: "warn", icon: "clock" },
  };
  const label = $derived(item.kind === "refuted" ? "Failing" : sentence(item.kind));
</script>

<li class="row" data-kind={item.kind}>
  <span class="kind">
    <Pill {...LOOKS[item.kind] ?? { tone: "info" }}>{label}</Pill>
  </span>
  <p class="grow clamp">
    <PeerLink peer={item.peer} />
    <span class="muted"><Text value={item.text} ours /></span>
  </p>
  <button class="plain" title="Open this event" onclick={() => (inspector.seq = item.seq)}>
    <span class="muted small"><Time at={item.at} /></span>
  </button>
  <Slots slots={contributions("attentionActions")} props={{ item }} />
  {#if moment.live}
    <button
      class="quiet icon"
      aria-label="Acknowledge"
      title="Acknowledge: take it off this list"
      onclick={() => act("acknowledge", { seqs: [item.seq] })}
    >
      <Icon name="check" />
    </button>
  {/if}
</li>

<style>
  .kind {
    display: flex;
    flex: none;
    min-width: 80px;
  }

  button.plain {
    flex: none;
  }
</style>
