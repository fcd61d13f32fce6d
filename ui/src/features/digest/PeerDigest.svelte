<!-- @component One peer's part of the digest. Each line opens the event behind it. -->
<script lang="ts">
  import { Avatar, Text, Time } from "$kit";
  import { openEvent } from "$lib/changes.svelte";
  import { fullName, harmless, number } from "$lib/format";
  import { href } from "$lib/router.svelte";
  import { spending, type Digest } from "./digest";
  import DigestName from "./DigestName.svelte";

  let { told }: { told: Digest["peers"][number] } = $props();

  const lists = $derived(
    Object.entries({
      Asked: told.asked,
      Done: told.done,
      Landed: told.landed,
      Stuck: told.stuck,
      "Last said": { items: told.lastSaid ? [told.lastSaid] : [], omitted: 0 },
    }).filter(([, { items }]) => items.length > 0),
  );
</script>

<article class="surface stack" aria-label={harmless(fullName({ ...told.peer, with: told.with }))}>
  <header class="row">
    <Avatar peer={told.peer} size={26} />
    <h2 class="grow clip"><DigestName {told} /></h2>
    {#if told.spent}<a class="muted" href={href("usage")}>Spent: {spending(told.spent)}</a>{/if}
  </header>
  {#if lists.length > 0}
    <dl class="facts">
      {#each lists as [label, { items, omitted }] (label)}
        <dt data-list={label}>{label}</dt>
        <dd>
          {#if omitted > 0}<p class="muted">{number(omitted)} more left out</p>{/if}
          {#each items as item, index (index)}
            <p class="row item">
              <button class="plain" onclick={() => openEvent(item)}>
                <span class="clamp"><Text value={item.text} /></span>
              </button>
              <span class="muted small"><Time at={item.at} /></span>
            </p>
          {/each}
        </dd>
      {/each}
    </dl>
  {:else}
    <p class="muted">It has no work to show for this time.</p>
  {/if}
</article>

<style>
  article {
    gap: 8px;
    padding: 12px 16px 14px;
  }

  dl {
    grid-template-columns: 64px minmax(0, 1fr);
  }

  dt[data-list="Stuck"] {
    color: var(--bad);
  }

  .item {
    align-items: baseline;
    justify-content: space-between;
  }

  .item + .item {
    margin-top: 2px;
  }

  button {
    white-space: normal;
  }

  .small {
    flex: none;
  }
</style>
