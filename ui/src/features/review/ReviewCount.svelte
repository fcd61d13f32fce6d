<script lang="ts">
  import { Pill } from "$kit";
  import { number } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";

  const queue = query("review.list", () => ({ limit: 0, asOf: moment.asOf }));

  // An imported history suggests links by the dozen, which would drown what has just happened.
  const news = $derived(queue.data?.kinds.filter(({ kind }) => kind !== "link") ?? []);
  const waiting = $derived(news.reduce((sum, { count }) => sum + count, 0));
</script>

{#if waiting > 0}<Pill tone="info">{number(waiting)}</Pill>{/if}
