<!-- @component Finds screens, peers and events. Arrows choose, and Enter opens. -->
<script lang="ts">
  import { Dialog, ErrorNote, Text } from "$kit";
  import { screenLinks } from "$lib/features";
  import { day } from "$lib/format";
  import { inspector } from "$lib/inspector.svelte";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { href, router } from "$lib/router.svelte";

  let { onclose }: { onclose: () => void } = $props();

  interface Choice {
    title: string;
    detail: string;
    open: () => void;
  }

  let typed = $state("");
  let position = $state(0);

  const words = $derived(typed.trim());
  const found = query("search", () =>
    words ? { query: words, limit: 14, asOf: moment.asOf } : null,
  );

  const screens = $derived(
    screenLinks()
      .filter(({ label }) => label.toLowerCase().startsWith(words.toLowerCase()))
      .toSorted((a, b) => a.order - b.order)
      .map(({ label, route }) => ({
        title: label,
        detail: "screen",
        open: () => router.go(route),
      })),
  );

  const hits = $derived(
    (found.data?.hits ?? []).map(({ kind, peer, verb, text, at, seq }): Choice => {
      if (kind !== "peer") {
        const detail = `${peer.name} ${verb}, ${day(at)}`;
        return { title: text, detail, open: () => (inspector.seq = seq) };
      }
      const detail = text === peer.name ? `peer @${peer.handle}` : `peer, known as ${text}`;
      return { title: peer.name, detail, open: () => router.go(href("peers", peer.id)) };
    }),
  );

  const choices = $derived<Choice[]>([...screens, ...hits]);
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
    placeholder="A name, a former name, or words from a deed, note or claim"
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
    <p class="muted">Nothing shared holds all of those words.</p>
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
