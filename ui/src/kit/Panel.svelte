<!-- @component A titled surface. With `bare`, the title stands above content that has its own. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Icon from "./Icon.svelte";

  interface Props {
    title: string;
    note?: string;
    bare?: boolean;
    /** Why it has nothing to say. It then takes one line, until it is unfolded. */
    folded?: string;
    actions?: Snippet;
    children: Snippet;
  }

  let { title, note, bare = false, folded, actions, children }: Props = $props();

  let unfolded = $state(false);
  const isOpen = $derived(!folded || unfolded);
</script>

<section class={["stack", { surface: !bare, shut: !isOpen }]} aria-label={title}>
  <header class="row wrap">
    <div class="heading">
      <h2>{title}</h2>
      {#if folded ?? note}<span class="muted">{folded ?? note}</span>{/if}
    </div>
    {@render actions?.()}
    {#if folded}
      <button
        class="quiet icon"
        aria-label="Unfold {title}"
        aria-expanded={isOpen}
        onclick={() => (unfolded = !unfolded)}
      >
        <Icon name={isOpen ? "up" : "down"} />
      </button>
    {/if}
  </header>
  {#if isOpen}{@render children()}{/if}
</section>

<style>
  section {
    gap: 8px;
  }

  .surface {
    gap: 10px;
    padding: 12px 16px 14px;
  }

  .shut {
    padding-block: 6px;
  }

  header {
    min-height: 28px;
  }

  .heading {
    flex: 1 1 180px;
    min-width: 0;
  }

  h2 {
    display: inline;
    margin-right: 5px;
  }

  /* On a phone a wide table scrolls inside its panel, and the screen does not. */
  @media (max-width: 720px) {
    .surface {
      overflow-x: auto;
    }
  }
</style>
