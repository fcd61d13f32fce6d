<!-- @component One agent at a glance. It is a row where it has the width, and a compact card where it has not. -->
<script lang="ts">
  import { Avatar, Slots, Text } from "$kit";
  import { contributions } from "$lib/features";
  import { count, harmless } from "$lib/format";
  import { sidePanel } from "$lib/side-panel.svelte";
  import RunState from "../agents/RunState.svelte";
  import ClaimChips from "../claims/ClaimChips.svelte";
  import Sparkline from "../peers/Sparkline.svelte";
  import { cost, dollars } from "../usage/usage";
  import Pulse from "./Pulse.svelte";
  import type { Row } from "./rows";

  let { row }: { row: Row } = $props();

  const STEPS: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

  const { card: peer, run } = $derived(row);
  const isOpen = $derived(sidePanel.peer === peer.id);
  const task = $derived(peer.task ?? peer.title);
  const branch = $derived(peer.branch ?? peer.wake?.branch);
  const work = $derived.by(() => {
    if (!run) return `${count(peer.deeds, "piece")} of work`;
    const uncommitted = peer.claims.find(
      ({ aspect, state }) => aspect === "uncommitted" && state === "fresh",
    );
    const commits = run.commits > 0 ? count(run.commits, "commit") : undefined;
    return [commits, uncommitted?.text.replace("uncommitted", "unsaved")]
      .filter(Boolean)
      .join(", ");
  });

  /** The arrow keys go from row to row, and an open side panel follows. */
  function step(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const by = STEPS[event.key];
    if (!by) return;
    event.preventDefault();
    const names = [...document.querySelectorAll<HTMLElement>(".card h3 button")];
    const next = names[names.indexOf(event.currentTarget) + by];
    next?.focus();
    if (next && sidePanel.peer) sidePanel.peer = next.dataset.peer;
  }
</script>

<article class={["card", { open: isOpen }]} aria-label={harmless(peer.name)}>
  <div class="avatar"><Avatar {peer} size={28} /></div>
  <div class="row who">
    <h3>
      <button
        class="plain"
        data-peer={peer.id}
        aria-expanded={isOpen}
        onclick={() => (isOpen ? sidePanel.close() : sidePanel.open(peer.id))}
        onkeydown={step}
      >
        <Text value={peer.name} clip />
      </button>
    </h3>
    <span class="muted small clip model">
      {#if peer.with}with <Text value={peer.with} />{peer.engine ? " · " : ""}{/if}
      {#if peer.engine}<Text value={peer.engine} />{/if}
    </span>
  </div>
  <p class={["clip task", { muted: !task }]}>
    {#if task}
      <Text value={task} />
    {:else if branch}
      On <Text value={branch} />
    {:else if peer.handles[0]}
      @<Text value={peer.handles[0]} />
    {/if}
  </p>
  <div class="state"><RunState {peer} /></div>
  <div class="row pulse">
    {#if run && run.worked.length > 0}
      <Pulse worked={run.worked} />
    {:else if peer.state !== "awake" && peer.deeds > 0}
      <Sparkline weeks={peer.sparkline} />
    {/if}
  </div>
  <div class="row badges">
    <Slots slots={contributions("cardBadges")} props={{ peer }} />
    <ClaimChips {peer} />
  </div>
  <p class="muted small clip work">{work}</p>
  <p class="number cost" title={run?.usage ? cost(run.usage) : undefined}>
    {#if typeof run?.usage?.cost === "number"}
      {dollars(run.usage.cost)}{run.usage.unpricedTokens > 0 ? "+" : ""}
    {:else if run?.usage}
      <span class="muted small">Unpriced</span>
    {/if}
  </p>
</article>

<style>
  article {
    position: relative;
    display: grid;
    grid-template:
      "avatar who state pulse badges cost" 20px
      "avatar task state pulse work cost" 18px
      / 28px minmax(0, 1fr) minmax(0, 0.66fr) 72px 230px 48px;
    align-items: center;
    height: 100%;
    padding: 4px 14px 4px 12px;
    column-gap: 12px;
  }

  article:hover,
  .open {
    background: color-mix(in srgb, var(--hover) 55%, transparent);
  }

  .open {
    box-shadow: inset 3px 0 var(--accent);
  }

  /* The name's button covers the row. */
  h3 button::after {
    position: absolute;
    inset: 0;
    content: "";
  }

  h3 {
    display: flex;
    min-width: 0;
  }

  h3 button.plain:hover:enabled {
    text-decoration: none;
  }

  .avatar {
    display: flex;
    grid-area: avatar;
  }

  .who {
    grid-area: who;
    align-items: baseline;
    gap: 6px;
  }

  .model {
    flex: 1;
  }

  .task {
    grid-area: task;
    font-size: 13px;
  }

  .state {
    display: grid;
    grid-area: state;
    --age-indent: 17px;
    grid-template-columns: minmax(0, 1fr);
  }

  .pulse {
    grid-area: pulse;
  }

  .badges {
    grid-area: badges;
    gap: 4px;
  }

  .work {
    grid-area: work;
  }

  .badges:not(:has(*)) + .work {
    grid-row: 1 / span 2;
  }

  .cost {
    grid-area: cost;
  }

  @container (max-width: 780px) {
    article {
      grid-template:
        "avatar who state badges cost" 20px
        "avatar task state work cost" 18px
        / 28px minmax(0, 1fr) minmax(0, 0.8fr) 226px 44px;
      column-gap: 10px;
    }

    .pulse {
      display: none;
    }
  }

  @container (max-width: 640px) {
    article {
      grid-template:
        "avatar who who cost" 20px
        "avatar task task task" 19px
        "state state work work" 25px
        "badges badges badges badges" auto
        / 28px minmax(0, 1fr) minmax(0, auto) auto;
      align-content: start;
      padding: 8px 12px;
    }

    .state {
      display: flex;
      align-items: baseline;
      gap: 6px;
      min-width: 0;
      --age-indent: 0;
    }

    .work {
      max-width: 13em;
      text-align: end;
    }

    .badges:not(:has(*)) + .work {
      grid-row: work;
    }
  }
</style>
