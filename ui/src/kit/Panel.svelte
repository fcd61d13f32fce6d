<!-- @component A titled surface. With `bare`, the title stands above content that has its own. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    note?: string;
    bare?: boolean;
    actions?: Snippet;
    children: Snippet;
  }

  let { title, note, bare = false, actions, children }: Props = $props();
</script>

<section class={["stack", { surface: !bare }]} aria-label={title}>
  <header class="row wrap">
    <div class="heading">
      <h2>{title}</h2>
      {#if note}<span class="muted">{note}</span>{/if}
    </div>
    {@render actions?.()}
  </header>
  {@render children()}
</section>

<style>
  section {
    gap: 8px;
  }

  .surface {
    gap: 10px;
    padding: 12px 16px 14px;
  }

  header {
    min-height: 28px;
  }

  .heading {
    flex: 1 1 180px;
    min-width: 0;
  }

  h2 {
    display: inline;
    margin-right: 5px;
  }
</style>
