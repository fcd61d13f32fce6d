<script lang="ts">
  import { Icon, Slots, Text, type IconName, type Tone } from "$kit";
  import { may } from "$lib/api";
  import { contributions, type AttentionItem } from "$lib/features";
  import { age, exactTime, harmless, shortName } from "$lib/format";
  import { inspector } from "$lib/inspector.svelte";
  import { moment } from "$lib/moment.svelte";
  import { sidePanel } from "$lib/side-panel.svelte";
  import { dismiss, restore } from "./attention.svelte";

  let { item, isDismissed = false }: { item: AttentionItem; isDismissed?: boolean } = $props();

  const LOOKS: Record<AttentionItem["kind"], { tone: Tone; icon: IconName }> = {
    permission: { tone: "warn", icon: "diamond" },
    question: { tone: "warn", icon: "diamond" },
    error: { tone: "bad", icon: "alert" },
    lapsed: { tone: "bad", icon: "cross" },
    silent: { tone: "warn", icon: "clock" },
    refuted: { tone: "bad", icon: "cross" },
    overlap: { tone: "warn", icon: "alert" },
    ready: { tone: "good", icon: "check" },
    stale: { tone: "warn", icon: "clock" },
    loss: { tone: "info", icon: "dashed" },
  };

  const mayDismiss = $derived(moment.live && may("acknowledge"));
  const { tone, icon } = $derived(LOOKS[item.kind]);
  /** Our words, without the agent's own that end them. */
  const lead = $derived(item.text.slice(0, item.text.length - (item.detail?.length ?? 0)));
</script>

<li class={["row", { muted: isDismissed }]} data-kind={item.kind}>
  <span class="mark" style:color="var(--{isDismissed ? 'muted' : tone})"><Icon name={icon} /></span>
  <button
    class="plain what"
    title={harmless(item.text)}
    onclick={() => sidePanel.open(item.peer.id)}
  >
    <span class="clip">
      <strong><Text value={shortName(item.peer.name)} /></strong>
      <Text value={lead} ours />
      {#if item.detail && item.kind === "permission"}
        <code><Text value={item.detail} /></code>
      {:else if item.detail}
        <Text value={item.detail} quoted />
      {/if}
    </span>
  </button>
  <div class="row actions">
    {#if !isDismissed}
      <Slots slots={contributions("attentionActions")} props={{ item }} />
    {:else if mayDismiss}
      <button onclick={() => restore([item.seq])}>Bring back</button>
    {/if}
  </div>
  <button
    class="plain when"
    title="Since {exactTime(item.at)}. Open this event"
    onclick={() => (inspector.seq = item.seq)}
  >
    <time class="muted small" datetime={item.at}>{age(moment.now - Date.parse(item.at))}</time>
  </button>
  {#if mayDismiss && !isDismissed}
    <button
      class="quiet icon dismiss"
      aria-label="Dismiss"
      title="Dismiss"
      onclick={() => dismiss({ seqs: [item.seq] })}
    >
      <Icon name="cross" />
    </button>
  {/if}
</li>

<style>
  li {
    min-height: 35px;
    padding: 0 6px 0 19px;
  }

  .mark {
    flex: none;
    width: 25px;
  }

  button.what {
    flex: 1;
    align-self: stretch;
  }

  button.what:hover:enabled {
    text-decoration: none;
  }

  li:has(.what:hover) {
    background: color-mix(in srgb, var(--hover) 55%, transparent);
  }

  code {
    padding: 2px 6px;
    border-radius: 4px;
    background: var(--hover);
    font-size: 12px;
  }

  button.when {
    flex: none;
    justify-content: end;
    min-width: 42px;
  }

  .actions {
    flex: none;
    gap: 6px;
  }

  .actions > :global(:is(button, .button)) {
    min-height: 26px;
    padding: 2px 10px;
    font-size: 12.5px;
  }

  .dismiss {
    margin-left: -4px;
    font-size: 11px;
  }

  /* Beside its buttons, one line would lose the end of a question or a command. */
  @container (max-width: 780px) {
    .what .clip {
      max-height: 4.4em;
      margin-block: 6px;
      overflow-wrap: anywhere;
      white-space: normal;
    }
  }

  @container (max-width: 600px) {
    li {
      display: grid;
      grid-template:
        "mark what what dismiss" auto
        ". actions when when" auto
        / 14px minmax(0, 1fr) auto auto;
      gap: 0 8px;
      padding: 6px 6px 8px 12px;
    }

    .mark {
      grid-area: mark;
      align-self: start;
      padding-top: 4px;
    }

    .what {
      grid-area: what;
      padding-block: 4px 6px;
    }

    .what .clip {
      margin-block: 0;
    }

    button.when {
      grid-area: when;
      justify-self: end;
      padding-right: 6px;
    }

    .actions {
      flex-wrap: wrap;
      grid-area: actions;
    }

    .dismiss {
      grid-area: dismiss;
      align-self: start;
    }
  }
</style>
