<!-- @component A screen's heading and body. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    note?: string;
    actions?: Snippet;
    children: Snippet;
  }

  let { title, note, actions, children }: Props = $props();
</script>

<header class="row wrap">
  <div class="heading">
    <h1 class="clip">{title}</h1>
    {#if note}<p class="muted">{note}</p>{/if}
  </div>
  {#if actions}<div class="row wrap">{@render actions()}</div>{/if}
</header>
{@render children()}

<style>
  .heading {
    flex: 1 1 180px;
    min-width: 0;
  }
</style>
