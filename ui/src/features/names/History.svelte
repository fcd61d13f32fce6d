<!-- @component The acts on one peer's names, or on the whole team's. -->
<script lang="ts">
  import { Loaded, Pager } from "$kit";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import Entry from "./Entry.svelte";

  let { peer, size }: { peer?: string; size: number } = $props();

  let offset = $state(0);
  const history = query("name.history", () => ({ peer, limit: size, offset, asOf: moment.asOf }));
</script>

<Loaded query={history}>
  {#snippet children({ entries, total })}
    <ol class="rows">
      {#each entries.toReversed() as entry (entry.seq)}
        <Entry {entry} withBearer={!peer} />
      {:else}
        <li class="muted">No name has been proposed or changed. Start with “Propose a name”.</li>
      {/each}
    </ol>
    <Pager bind:offset {size} {total} />
  {/snippet}
</Loaded>
