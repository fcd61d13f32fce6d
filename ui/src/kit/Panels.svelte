<!-- @component A screen's panels in two columns, ordered and collapsed as the operator's layout says. -->
<script lang="ts" generics="Props extends object">
  import { arranged, type ArrangedScreen } from "$lib/arrangement.svelte";
  import type { PanelSlot } from "$lib/features";
  import Columns from "./Columns.svelte";

  interface Own {
    screen: ArrangedScreen;
    slots: PanelSlot<Props>[];
    props: Props;
    /** The peer whose page this is. */
    peer?: string;
    sideWidth?: number;
    /** Leaves the side column out, while something else takes its place. */
    withoutSide?: boolean;
  }

  let { screen, slots, props, peer, sideWidth, withoutSide = false }: Own = $props();
</script>

{#snippet column(which: PanelSlot["column"])}
  {const own = $derived(slots.filter((slot) => slot.column === which))}
  {#each arranged(screen, own, peer) as { slot, node, title, collapsed } (node)}
    {#if collapsed}
      <details data-node={node}>
        <summary class="surface">{title}</summary>
        <slot.component {...props} />
      </details>
    {:else}
      <div data-node={node}><slot.component {...props} /></div>
    {/if}
  {/each}
{/snippet}

{#snippet side()}{@render column("side")}{/snippet}

<Columns {sideWidth} side={withoutSide ? undefined : side}>{@render column("main")}</Columns>

<style>
  div {
    display: contents;
  }

  /* A panel with nothing to show renders nothing, and then neither does its fold. */
  details:has(> summary:only-child) {
    display: none;
  }

  summary {
    padding: 10px 16px;
    font-weight: 500;
  }

  [open] > summary {
    margin-bottom: 6px;
    padding-block: 0;
    border-color: transparent;
    background: none;
  }
</style>
