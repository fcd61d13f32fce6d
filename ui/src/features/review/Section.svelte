<script lang="ts">
  import { Loaded, Pager, Panel } from "$kit";
  import type { ReviewItem } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import Item from "./Item.svelte";
  import { SECTIONS } from "./kinds";

  let { kind, peer, total }: { kind: ReviewItem["kind"]; peer?: string; total: number } = $props();

  const SIZE = 10;

  let offset = $state(0);

  const page = query("review.list", () => ({ kind, peer, limit: SIZE, offset, asOf: moment.asOf }));
</script>

<Panel {...SECTIONS[kind]}>
  <Loaded query={page}>
    {#snippet children({ items })}
      <ul class="rows">
        {#each items as item (item.id)}<Item {item} />{/each}
      </ul>
    {/snippet}
  </Loaded>
  <Pager bind:offset size={SIZE} {total} />
</Panel>
