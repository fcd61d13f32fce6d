<script lang="ts">
  import { href } from "$lib/router.svelte";
  import Text from "./Text.svelte";

  let { peer }: { peer: { id: string; name: string } } = $props();
</script>

<a href={href("peers", peer.id)}><strong><Text value={peer.name} /></strong></a>
