<!-- @component The screen of the current route. It is mounted anew for each path. -->
<script lang="ts">
  import type { Component } from "svelte";
  import { Empty, ErrorNote } from "$kit";
  import { asFailure } from "$lib/api";
  import { contributions } from "$lib/features";
  import { match, router } from "$lib/router.svelte";

  type Routed = Component<Record<string, string>>;

  const [found] = contributions("screens").flatMap(({ route, component }) => {
    const params = match(route, router.path);
    return params ? [{ Screen: component as Routed, params }] : [];
  });
</script>

<!-- Focus moves here with each route, so the keyboard carries on in the new screen. -->
<main tabindex="-1" {@attach (main) => main.focus()}>
  <div class="stack">
    <svelte:boundary>
      {#if found}
        <found.Screen {...found.params} />
      {:else}
        <Empty title="There is no such page"><a class="link" href="#/">Go to Overview</a></Empty>
      {/if}
      {#snippet failed(error, reset)}
        <ErrorNote error={asFailure(error)} />
        <p><button onclick={reset}>Try again</button></p>
      {/snippet}
    </svelte:boundary>
  </div>
</main>

<style>
  main {
    position: relative;
    grid-area: screen;
    padding: 16px 24px 24px;
    overflow-y: auto;
    outline: none;
  }

  .stack {
    gap: var(--gap);
    max-width: 1600px;
    margin-inline: auto;
  }

  @media (max-width: 720px) {
    main {
      padding: 12px;
    }
  }
</style>
