<script lang="ts">
  import { ErrorNote, Icon, Text } from "$kit";
  import { toasts, type Toast } from "$lib/toasts.svelte";

  function accept(toast: Toast) {
    toasts.delete(toast);
    toast.action?.run();
  }
</script>

<div class="stack toasts" role="status">
  {#each toasts as toast (toast)}
    <div class="row surface">
      <div class="grow">
        {#if typeof toast.content === "string"}
          <p><Text value={toast.content} /></p>
        {:else}
          <ErrorNote error={toast.content} />
        {/if}
      </div>
      {#if toast.action}<button onclick={() => accept(toast)}>{toast.action.label}</button>{/if}
      <button class="quiet icon" aria-label="Dismiss" onclick={() => toasts.delete(toast)}>
        <Icon name="cross" />
      </button>
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    right: 20px;
    bottom: 20px;
    z-index: 3;
    max-width: min(440px, 100vw - 40px);
  }

  .surface {
    padding: 6px;
    box-shadow: var(--shadow);
  }

  p {
    padding-left: 10px;
  }
</style>
