<!-- @component One part of the Overview's side panel. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { title, note, children }: { title: string; note?: string; children: Snippet } = $props();
</script>

<section class="stack" aria-label={title}>
  <h3>
    {title}
    {#if note}<span class="muted small">{note}</span>{/if}
  </h3>
  {@render children()}
</section>

<style>
  section {
    gap: 6px;
  }

  span {
    margin-left: 2px;
    font-weight: 400;
  }
</style>
