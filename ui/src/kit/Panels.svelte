<!-- @component One column of a screen's panels, ordered and collapsed as the operator's layout says. -->
<script lang="ts" generics="Props extends object">
  import { arranged, type ArrangedScreen } from "$lib/arrangement.svelte";
  import type { Slot } from "$lib/features";

  interface Own {
    screen: ArrangedScreen;
    slots: Slot<Props>[];
    props: Props;
    /** The peer whose page this is. */
    peer?: string;
  }

  let { screen, slots, props, peer }: Own = $props();
</script>

{#each arranged(screen, slots, peer) as { slot, node, title, collapsed } (node)}
  {#if collapsed}
    <details data-node={node}>
      <summary class="surface">{title}</summary>
      <slot.component {...props} />
    </details>
  {:else}
    <div data-node={node}><slot.component {...props} /></div>
  {/if}
{/each}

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
