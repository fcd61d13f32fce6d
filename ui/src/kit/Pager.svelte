<!-- @component Steps through a long list a page at a time, so the page never holds all of it. -->
<script lang="ts">
  import { number } from "$lib/format";
  import Icon from "./Icon.svelte";

  let { offset = $bindable(), size, total }: Record<"offset" | "size" | "total", number> = $props();

  const end = $derived(Math.min(offset + size, total));

  // The list may shrink under its last page, as when an item is settled or the scrubber goes back.
  $effect(() => {
    if (offset > 0 && offset >= total) offset = Math.max(0, Math.ceil(total / size) - 1) * size;
  });
</script>

{#if total > size}
  <div class="row">
    <span class="grow muted small">{number(offset + 1)} to {number(end)} of {number(total)}</span>
    <button aria-disabled={offset === 0} onclick={() => (offset = Math.max(0, offset - size))}>
      <Icon name="left" /> Previous
    </button>
    <button aria-disabled={end === total} onclick={() => end < total && (offset += size)}>
      Next <Icon name="right" />
    </button>
  </div>
{/if}
