<!-- @component Renders a query's data, or its loading or error state. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import type { Failure } from "$lib/api";
  import { refresh } from "$lib/query.svelte";
  import ErrorNote from "./ErrorNote.svelte";

  interface Props {
    query: { data: T | undefined; error: Failure | undefined };
    children: Snippet<[T]>;
  }

  let { query, children }: Props = $props();
</script>

{#if query.error}
  <div class="row">
    <div class="grow"><ErrorNote error={query.error} /></div>
    <button onclick={refresh}>Try again</button>
  </div>
{:else if query.data === undefined}
  <p class="muted loading" aria-busy="true">Reading the trail…</p>
{:else}
  {@render children(query.data)}
{/if}

<style>
  /* Most reads answer before this shows, so nothing flashes. */
  .loading {
    padding: 20px 0;
    text-align: center;
    animation: appear 0s 0.25s backwards;
  }

  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
