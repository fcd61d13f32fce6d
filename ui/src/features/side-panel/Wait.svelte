<!-- @component What an agent waits for, in its own words. -->
<script lang="ts">
  import { RunSection, Text } from "$kit";
  import type { Card } from "$lib/features";
  import { WAITS } from "../agents/state";

  let { peer }: { peer: Card } = $props();

  const TITLES: Partial<Record<string, string>> = {
    permission: "It asks permission for",
    question: "Its question",
    error: "The error",
  };
</script>

{#if peer.waiting?.detail}
  {const { reason, detail } = $derived(peer.waiting)}
  <RunSection title={TITLES[reason] ?? WAITS[reason].label}>
    <p class={{ mono: reason === "permission" }} style:--tone="var(--{WAITS[reason].tone})">
      <Text value={detail ?? ""} />
    </p>
  </RunSection>
{/if}

<style>
  p {
    padding: 8px 11px;
    border: 1px solid color-mix(in srgb, var(--tone) 35%, transparent);
    border-radius: var(--radius-small);
    background: color-mix(in srgb, var(--tone) 7%, transparent);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .mono {
    font-size: 12.5px;
  }
</style>
