<script lang="ts">
  import type { ReviewItem } from "$lib/features";
  import Veto from "./Veto.svelte";

  let { item }: { item: ReviewItem } = $props();
</script>

{#if item.kind === "name"}<Veto round={Number(item.id)} name={item.text} />{/if}
