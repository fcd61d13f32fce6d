<!-- @component Renders what features contributed to one place, in order. -->
<script lang="ts" generics="Props extends object">
  import { inOrder } from "$lib/arrangement.svelte";
  import type { Slot } from "$lib/features";

  let { slots, props }: { slots: Slot<Props>[]; props: Props } = $props();
</script>

{#each inOrder(slots) as slot (slot.id)}
  <slot.component {...props} />
{/each}
