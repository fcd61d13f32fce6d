<script lang="ts">
  import { number } from "$lib/format";
  import { query } from "$lib/query.svelte";

  const status = query("status", () => ({}));
</script>

{#if status.data?.peers}<span class="muted">{number(status.data.peers)}</span>{/if}
