<!-- @component Steps through a long list a page at a time, so the page never holds all of it. -->
<script lang="ts">
  import { number } from "$lib/format";
  import Icon from "./Icon.svelte";

  let { offset = $bindable(), size, total }: Record<"offset" | "size" | "total", number> = $props();

  const end = $derived(Math.min(offset + size, total));
</script>

{#if total > size || offset > 0}
  <div class="row">
    <span class="grow muted small">{number(offset + 1)} to {number(end)} of {number(total)}</span>
    <button disabled={offset === 0} onclick={() => (offset = Math.max(0, offset - size))}>
      <Icon name="left" /> Previous
    </button>
    <button disabled={end === total} onclick={() => (offset += size)}>
      Next <Icon name="right" />
    </button>
  </div>
{/if}
