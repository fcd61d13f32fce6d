<!-- @component Who needs the operator and why, the most urgent first. -->
<script lang="ts">
  import { Icon, Loaded, Panel } from "$kit";
  import { may } from "$lib/api";
  import { number } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { scope } from "$lib/scope.svelte";
  import { blocks, dismiss, keyOf, LIMIT } from "./attention.svelte";
  import AttentionRow from "./AttentionRow.svelte";
  import { steady } from "./steady.svelte";

  /** So many leave room for ten agents below. An agent that is held up is never folded away. */
  const GLANCE = 5;

  let unfolded = $state(false);
  let withDismissed = $state(false);

  const request = $derived({ ...scope, limit: LIMIT, asOf: moment.asOf });
  const read = query("attention", () => request);
  const dismissed = query("attention", () =>
    withDismissed ? { ...request, dismissed: true } : null,
  );
  const list = steady(() => read.data);

  const items = $derived(list.value?.items ?? []);
  const total = $derived(list.value?.total ?? 0);
  const glance = $derived(Math.max(GLANCE, items.filter(blocks).length));
</script>

<Panel title="Needs you" note={total > 0 ? number(total) : undefined} bare>
  {#snippet actions()}
    <div class="row actions">
      {#if total > glance}
        <button class="quiet more" aria-expanded={unfolded} onclick={() => (unfolded = !unfolded)}>
          {unfolded ? "Show fewer" : `Show ${number(total - glance)} more`}
        </button>
      {/if}
      {#if list.value?.dismissed}
        <button
          class="quiet"
          aria-pressed={withDismissed}
          onclick={() => (withDismissed = !withDismissed)}
        >
          {number(list.value.dismissed)} dismissed
        </button>
      {/if}
      {#if total > 1 && moment.takesWrites && may("acknowledge")}
        <button class="quiet" onclick={() => dismiss({ ...scope, all: true })}>Dismiss all</button>
      {/if}
    </div>
  {/snippet}
  <Loaded query={{ data: list.value, error: read.error }}>
    <ul class="surface">
      {#each unfolded ? items : items.slice(0, glance) as item (keyOf(item))}
        <AttentionRow {item} />
      {:else}
        <li class="row muted note"><Icon name="check" /> Nothing needs you.</li>
      {/each}
      {#if unfolded && total > items.length}
        <li class="row muted note">And {number(total - items.length)} more</li>
      {/if}
      {#each dismissed.data?.items ?? [] as item (keyOf(item))}
        <AttentionRow {item} isDismissed />
      {/each}
    </ul>
  </Loaded>
</Panel>

<style>
  ul {
    overflow: hidden;
    container-type: inline-size;
  }

  ul > :global(li + li) {
    border-top: 1px solid var(--line);
  }

  .note {
    min-height: 35px;
    padding: 0 14px;
  }

  .actions {
    gap: 2px;
  }

  button {
    min-height: 24px;
    padding: 2px 9px;
    font-size: 12px;
  }

  button.more {
    color: var(--text);
  }
</style>
