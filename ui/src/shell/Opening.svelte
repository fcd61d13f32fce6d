<!--
@component Holds the cockpit back until the home answers. After an upgrade the first read rebuilds
the views, and a screenful of reads would only queue behind it with nothing to show.
-->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { number } from "$lib/format";
  import { task } from "$lib/task.svelte";

  let { children }: { children: Snippet } = $props();

  // If it fails, each screen meets the same failure and explains it.
  const first = task("status");
  void first.run({});
</script>

{#if first.busy}
  <main class="stack" aria-busy="true">
    {#if first.progress?.total}
      {const { done, total } = $derived(first.progress)}
      <h1>Updating this home for the new version</h1>
      <progress aria-label="Updating" value={done} max={total}></progress>
      <p class="mono muted">{number(done)} of {number(total ?? 0)} events</p>
      <p class="muted">
        Its views are rebuilt from the trail, once, and no event is changed. If you close the
        window, the work carries on from here the next time.
      </p>
    {:else}
      <h1>Opening this home…</h1>
      <progress aria-label="Opening"></progress>
    {/if}
  </main>
{:else}
  {@render children()}
{/if}

<style>
  /* Most homes answer before this shows, so nothing flashes. */
  main {
    max-width: 480px;
    margin: 30vh auto 0;
    animation: appear 0s 0.5s backwards;
  }

  progress {
    width: 100%;
  }

  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
