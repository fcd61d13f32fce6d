<script lang="ts">
  import { number } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";

  const status = query("status", () => ({}));
  const past = query("roster", () => (moment.live ? null : { limit: 0, asOf: moment.asOf }));
  const peers = $derived(past.data?.total ?? status.data?.peers);
</script>

{#if peers}<span class="muted">{number(peers)}</span>{/if}
