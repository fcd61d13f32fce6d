<!-- @component Says that there is nothing here, and what to do next. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { title, children }: { title: string; children?: Snippet } = $props();
</script>

<div class="empty">
  <strong>{title}</strong>
  {#if children}<div class="muted">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: 4px;
    padding: 20px 16px;
    text-align: center;
  }

  .muted {
    max-width: 60ch;
  }
</style>
