<!-- @component A main column and a side column, which drops below it in a narrow window. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    children: Snippet;
    side?: Snippet;
    sideWidth?: number;
  }

  let { children, side, sideWidth = 390 }: Props = $props();
</script>

<div class={["columns", { single: !side }]} style:--side="{sideWidth}px">
  <div class="stack">{@render children()}</div>
  {#if side}<div class="stack">{@render side()}</div>{/if}
</div>

<style>
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1fr) var(--side);
    align-items: start;
    gap: var(--gap);
  }

  .single {
    grid-template-columns: minmax(0, 1fr);
  }

  .stack {
    gap: var(--gap);
  }

  @media (max-width: 1180px) {
    .columns {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
