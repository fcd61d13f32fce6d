<script lang="ts">
  import { Icon } from "$kit";
  import Palette from "./Palette.svelte";

  let open = $state(false);

  function shortcut(event: KeyboardEvent) {
    if (event.key.toLowerCase() !== "k" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    open = !open;
  }
</script>

<svelte:window onkeydown={shortcut} />

<button data-node="frame.search" aria-keyshortcuts="Control+K" onclick={() => (open = true)}>
  <Icon name="search" />
  <span class="grow clip">Search or run an action</span>
  <kbd>Ctrl K</kbd>
</button>
{#if open}<Palette onclose={() => (open = false)} />{/if}

<style>
  button {
    flex: 0 1 340px;
    min-width: 40px;
    min-height: 32px;
    margin-right: auto;
    border-color: var(--line);
    background: var(--panel);
    color: var(--muted);
    font-weight: 400;
    text-align: start;
  }

  /* The words stay for a screen reader. */
  @media (max-width: 720px) {
    button {
      flex: 0 0 38px;
      gap: 0;
      padding: 0 12px;
    }

    kbd {
      display: none;
    }
  }
</style>
