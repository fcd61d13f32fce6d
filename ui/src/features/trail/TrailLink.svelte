<script lang="ts">
  import type { Card } from "$lib/features";
  import { href } from "$lib/router.svelte";

  let { peer }: { peer: Card } = $props();
</script>

<a class="button" href="{href('trail')}?peer={peer.id}">Its events</a>
