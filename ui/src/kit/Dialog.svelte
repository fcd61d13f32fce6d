<!-- @component A modal dialog, open for as long as it is mounted: put it inside an `{#if}`. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Icon from "./Icon.svelte";

  interface Props {
    title: string;
    onclose: () => void;
    wide?: boolean;
    /** For lines of code. */
    widest?: boolean;
    children: Snippet;
  }

  let { title, onclose, wide = false, widest = false, children }: Props = $props();

  function modal(dialog: HTMLDialogElement) {
    const opener = document.activeElement;
    dialog.showModal();
    // The control that has the focus may go, or be disabled, as the dialog's work moves on.
    const changes = new MutationObserver(() => {
      if (document.activeElement !== document.body) return;
      dialog.querySelector<HTMLElement>(":is(input, select, textarea, button):enabled")?.focus();
    });
    changes.observe(dialog, { childList: true, subtree: true });
    return () => {
      changes.disconnect();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }

  /** Left to itself, the browser tells of Escape a frame late, which would close the next dialog. */
  function oncancel(event: Event) {
    event.preventDefault();
    onclose();
  }
</script>

<dialog
  class={["surface", { wide, widest }]}
  aria-label={title}
  {oncancel}
  {onclose}
  {@attach modal}
>
  <div class="stack">
    <h2 class="clip">{title}</h2>
    {@render children()}
  </div>
  <!-- Last, so that focus starts on the dialog's own first control. -->
  <button class="quiet icon" aria-label="Close" onclick={onclose}><Icon name="cross" /></button>
</dialog>

<style>
  dialog {
    width: min(500px, 100vw - 48px);
    max-height: 80vh;
    margin-top: 10vh;
    padding: 18px 20px 20px;
    box-shadow: var(--shadow);
    color: var(--text);
    font: 13.5px/1.45 var(--sans);
    text-align: start;
    white-space: normal;
  }

  .wide {
    width: min(760px, 100vw - 48px);
  }

  .widest {
    width: min(1100px, 100vw - 48px);
  }

  dialog::backdrop {
    background: #05080c80;
  }

  h2 {
    padding-right: 32px;
    font-size: 15px;
  }

  button {
    position: absolute;
    top: 14px;
    right: 14px;
  }
</style>
