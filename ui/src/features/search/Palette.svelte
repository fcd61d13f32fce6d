<!-- @component Finds screens, actions, peers and events. Arrows choose, and Enter opens. -->
<script lang="ts">
  import { Dialog, ErrorNote, Text } from "$kit";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import {
    actions,
    ofHit,
    peerActions,
    screens,
    splitAtName,
    suggestions,
    type Choice,
  } from "./choices";

  let { onclose }: { onclose: () => void } = $props();

  /** The most active peers, for which actions are offered. */
  const PEERS = 30;

  let typed = $state("");
  let position = $state(0);

  const words = $derived(typed.trim());
  const found = query("search", () =>
    words ? { query: words, limit: 14, asOf: moment.asOf } : null,
  );
  const roster = query("roster", () => (moment.live ? { limit: PEERS } : null));
  const peers = $derived(roster.data?.peers ?? []);
  const forPeers = $derived(words ? peerActions(words, peers) : []);
  const { action, name } = $derived(splitAtName(words));
  // Its refusal names the peers that come close.
  const lookup = query("peer.show", () =>
    words && found.data?.hits.length === 0 && forPeers.length === 0 ? { peer: name } : null,
  );

  const hits = $derived(found.data?.hits ?? []);
  const choices = $derived([
    ...screens(words),
    ...actions(words),
    ...hits.filter(({ kind }) => kind === "peer").map(ofHit),
    ...forPeers,
    ...hits.filter(({ kind }) => kind !== "peer").map(ofHit),
    ...suggestions(lookup.error, action, peers),
  ]);
  const active = $derived(Math.min(position, choices.length - 1));

  function choose(choice?: Choice) {
    if (!choice) return;
    onclose();
    choice.open();
  }

  function steer(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) position = (active + step + choices.length) % Math.max(1, choices.length);
    else choose(choices[active]);
  }
</script>

<Dialog title="Search" wide {onclose}>
  <input
    role="combobox"
    aria-label="Search"
    aria-controls="choices"
    aria-expanded={choices.length > 0}
    aria-activedescendant={active < 0 ? undefined : `choice-${active}`}
    placeholder="An action, a peer, or words from a commit, note or claim"
    bind:value={typed}
    oninput={() => (position = 0)}
    onkeydown={steer}
  />
  <div id="choices" role="listbox" aria-label="Results" hidden={choices.length === 0}>
    {#each choices as choice, index (index)}
      <button
        id="choice-{index}"
        role="option"
        tabindex="-1"
        aria-selected={index === active}
        onclick={() => choose(choice)}
        {@attach (option) => {
          if (index === active) option.scrollIntoView({ block: "nearest" });
        }}
      >
        <span class="grow clip"><Text value={choice.title} clip /></span>
        <span class="clip muted small detail"><Text value={choice.detail} clip /></span>
      </button>
    {/each}
  </div>
  {#if found.error}
    <ErrorNote error={found.error} />
  {:else if found.data?.more}
    <p class="muted small">There are more. Add a word to narrow them.</p>
  {:else if found.data && choices.length === 0}
    <p class="muted">Nothing has all of those words. Private text is not searched.</p>
  {/if}
</Dialog>

<style>
  input {
    min-height: 38px;
    font-size: 15px;
  }

  button {
    display: flex;
    gap: 16px;
    width: 100%;
    min-height: 32px;
    border: 0;
    font-weight: 400;
    text-align: start;
  }

  [aria-selected="true"] {
    background: var(--hover);
  }

  .detail {
    max-width: 40%;
  }
</style>
