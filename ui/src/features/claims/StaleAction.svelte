<script lang="ts">
  import type { AttentionItem } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import ClaimDialog from "./ClaimDialog.svelte";

  let { item }: { item: AttentionItem } = $props();

  let open = $state(false);
  const list = query("claim.list", () => (open ? { peer: item.peer.id, asOf: moment.asOf } : null));
  const claim = $derived(list.data?.claims.find(({ id }) => id === item.target));
</script>

{#if ["stale", "refuted", "overlap"].includes(item.kind)}
  <button onclick={() => (open = true)}>Details</button>
{/if}
{#if open && claim}<ClaimDialog {claim} onclose={() => (open = false)} />{/if}
