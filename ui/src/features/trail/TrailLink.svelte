<script lang="ts">
  import type { Card } from "$lib/features";
  import { filtered } from "$lib/router.svelte";

  let { peer }: { peer: Card } = $props();
</script>

<a class="button" href={filtered("trail", { peer: peer.id })}>Its events</a>
