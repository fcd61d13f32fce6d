<script lang="ts">
  import { ErrorNote, Icon, Text } from "$kit";
  import { toasts } from "$lib/toasts.svelte";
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
    max-width: 440px;
  }

  .surface {
    padding: 6px;
    box-shadow: var(--shadow);
  }

  p {
    padding-left: 10px;
  }
</style>
