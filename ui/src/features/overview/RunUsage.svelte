<script lang="ts">
  import { RunSection } from "$kit";
  import type { Card } from "$lib/features";
  import { count, dayAndTime } from "$lib/format";
  import { href } from "$lib/router.svelte";
  import { brief, cost, tokens } from "../usage/usage";
  import { shown } from "./shown.svelte";

  let { peer }: { peer: Card } = $props();

  const run = $derived(shown.rows.find(({ card }) => card.id === peer.id)?.run);
</script>

{#if peer.wake}
  <RunSection
    title={peer.state === "awake" ? "This run" : "Its last run"}
    note="began {dayAndTime(peer.wake.beganAt)}"
  >
    <p>
      {#if run}{count(run.commits, "commit")} ·{/if}
      {#if run?.usage}{brief(tokens(run.usage))} tokens · {cost(run.usage)} ·{/if}
      <a class="link" href={href("wakes", peer.wake.seq)}>Open the run</a>
    </p>
  </RunSection>
{/if}
