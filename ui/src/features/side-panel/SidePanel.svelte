<!-- @component One peer's run in full. Features fill it through `runActions` and `runSections`. -->
<script lang="ts">
  import { Avatar, Icon, Loaded, Slots, Text } from "$kit";
  import { inOrder } from "$lib/arrangement.svelte";
  import { contributions, type Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { href } from "$lib/router.svelte";
  import { sidePanel } from "$lib/side-panel.svelte";
  import { HARNESSES, type Harness } from "../agents/connect.svelte";
  import RunState from "../agents/RunState.svelte";

  let { id, onclose }: { id: string; onclose: () => void } = $props();

  const TEXT_FIELD = "textarea, input:not([type]), input[type=text]";

  const card = query("peer.show", () => ({ peer: id, asOf: moment.asOf }));

  function runsOn({ wake, engine }: Card) {
    const harness = wake?.harness && (HARNESSES[wake.harness as Harness] ?? wake.harness);
    return [harness, engine].filter(Boolean).join(" · ");
  }

  /** Never to a button: the Enter that opened the panel could repeat, and press it. */
  function takeFocus(panel: HTMLElement) {
    if (!sidePanel.sections || !card.receipt) return;
    const parts = sidePanel.sections.map((id) => panel.querySelector(`[data-section="${id}"]`));
    sidePanel.sections = undefined;
    const fields = parts.map((part) => part?.querySelector<HTMLElement>(TEXT_FIELD));
    parts[0]?.scrollIntoView({ block: "nearest" });
    (fields.find(Boolean) ?? panel).focus();
  }
</script>

<section
  class="stack panel"
  aria-label="Side panel"
  data-side-panel
  tabindex="-1"
  {@attach takeFocus}
>
  <button class="quiet icon close" aria-label="Close the side panel" onclick={onclose}>
    <Icon name="cross" />
  </button>
  <Loaded query={card}>
    {#snippet children(peer)}
      <header class="stack">
        <div class="row who">
          <Avatar {peer} size={36} />
          <div class="grow">
            <h2 class="clip"><Text value={peer.name} /></h2>
            <p class="row muted small">
              {#if runsOn(peer)}<span class="clip"><Text value={runsOn(peer)} /></span>{/if}
              <a class="link" href={href("peers", peer.id)}>Open its page</a>
            </p>
          </div>
        </div>
        {#if peer.state !== "awake"}<p class="row"><RunState {peer} /></p>{/if}
        <Slots slots={contributions("cardDetails")} props={{ peer }} />
        <div class="row wrap actions">
          <Slots slots={contributions("runActions")} props={{ peer }} />
        </div>
      </header>
      {#each inOrder(contributions("runSections")) as slot (slot.id)}
        <div data-section={slot.id}><slot.component {peer} /></div>
      {/each}
    {/snippet}
  </Loaded>
</section>

<style>
  /* As wide as the column whose place it takes, with that column's gap. So no row changes shape. */
  .panel {
    position: relative;
    gap: 16px;
    width: 348px;
    padding: 16px 18px 24px;
    overflow-y: auto;
    border-left: 1px solid var(--line);
    outline: none;
    background: var(--panel);
  }

  .close {
    position: absolute;
    top: 12px;
    right: 10px;
  }

  header {
    gap: 10px;
    padding-bottom: 14px;
    border-bottom: 1px solid var(--line);
  }

  .who {
    gap: 10px;
    padding-right: 28px;
  }

  a {
    flex: none;
  }

  .actions:not(:has(:global(*))) {
    display: none;
  }

  h2 {
    font-size: 16px;
    line-height: 1.25;
  }

  .actions {
    gap: 6px;
  }

  .actions > :global(:is(button, .button)) {
    min-height: 26px;
    padding: 2px 9px;
    font-size: 12.5px;
  }

  [data-section]:not(:has(:global(*))) {
    display: none;
  }

  @media (max-width: 1180px) {
    .panel {
      box-shadow: var(--shadow);
    }
  }

  @media (max-width: 720px) {
    .panel {
      width: 100vw;
      border: 0;
      box-shadow: none;
    }
  }
</style>
