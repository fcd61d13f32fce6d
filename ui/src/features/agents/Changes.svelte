<!-- @component The files that connecting would change, each with its lines on demand. -->
<script lang="ts">
  import { Text } from "$kit";
  import type { Data } from "$lib/api";
  import { count, sentence } from "$lib/format";

  let { changes }: { changes: Data<"connect">["changes"] } = $props();
</script>

{#if changes.length === 0}
  <p class="muted">It is already connected here.</p>
{:else}
  <h3>{count(changes.length, "file")} would change</h3>
  <div class="files">
    {#each changes as { path, change, diff } (path)}
      <details>
        <summary>{sentence(change)} <span class="mono"><Text value={path} /></span></summary>
        <pre><Text value={diff} /></pre>
      </details>
    {/each}
  </div>
{/if}

<style>
  .files {
    max-height: 260px;
    overflow-y: auto;
    overflow-wrap: anywhere;
  }
</style>
