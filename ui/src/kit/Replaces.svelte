<!-- @component Says what a form would replace. The form is not sent until the operator agrees. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { children }: { children: Snippet } = $props();
</script>

<div class="stack replaces" role="status">
  <p>{@render children()}</p>
  <label class="row"><input type="checkbox" required /> Replace it</label>
</div>

<style>
  .replaces {
    gap: 6px;
    padding: 9px 12px;
    border-radius: var(--radius-small);
    background: color-mix(in srgb, var(--warn) 12%, var(--panel));
    overflow-wrap: anywhere;
  }
</style>
