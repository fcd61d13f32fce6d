<!-- @component What a restore did to the config and the packs. -->
<script lang="ts">
  import { Text } from "$kit";
  import type { Data } from "$lib/api";

  let { files }: { files: Data<"restore">["files"] } = $props();
</script>

{#if files}
  {#if files.written.length > 0}
    <p>Restored <code><Text value={files.written.join(", ")} /></code>.</p>
  {/if}
  {#each files.kept as kept (kept)}
    <p class="muted">The home's own is kept as <code><Text value={kept} /></code>.</p>
  {/each}
  {#if files.configFault}
    <p>The backup's config was not restored: <Text value={files.configFault} /></p>
  {/if}
  {#each files.endpointsWithoutKeys as endpoint, index (index)}
    <p>
      Put the key for <code><Text value={endpoint} /></code> into <code>config.toml</code> again.
    </p>
  {/each}
{:else}
  <p>This backup holds the trail alone, so the config and the packs are as they were.</p>
{/if}
