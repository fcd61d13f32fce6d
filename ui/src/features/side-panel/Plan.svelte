<script lang="ts">
  import { Icon, RunSection, Text } from "$kit";
  import type { Card } from "$lib/features";

  let { peer }: { peer: Card } = $props();

  const STEPS = {
    completed: { icon: "check", label: "Done" },
    in_progress: { icon: "play", label: "Under way" },
    pending: { icon: "ring", label: "To do" },
  } as const;

  const done = $derived(peer.plan.filter(({ status }) => status === "completed").length);
</script>

{#if peer.plan.length > 0}
  <RunSection title="Its plan" note="{done} of {peer.plan.length} done">
    <ol>
      {#each peer.plan as { text, status }, index (index)}
        <li data-status={status}>
          <span class="mark" role="img" aria-label={STEPS[status].label}>
            <Icon name={STEPS[status].icon} />
          </span>
          <span class="grow"><Text value={text} /></span>
        </li>
      {/each}
    </ol>
  </RunSection>
{/if}

<style>
  li {
    display: flex;
    align-items: baseline;
    gap: 7px;
    padding-block: 1px;
  }

  .mark {
    color: var(--muted);
    font-size: 11.5px;
  }

  [data-status="completed"] {
    color: var(--muted);
  }

  [data-status="in_progress"] .mark {
    color: var(--info);
  }
</style>
