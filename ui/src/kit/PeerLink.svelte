<!-- @component A peer's name. A long one is cut, so that it leaves room for the rest of its line. -->
<script lang="ts">
  import { harmless, shortName } from "$lib/format";
  import { href } from "$lib/router.svelte";
  import Text from "./Text.svelte";

  let { peer }: { peer: { id: string; name: string } } = $props();
</script>

<a href={href("peers", peer.id)} title={harmless(peer.name)}>
  <strong><Text value={shortName(peer.name)} clip /></strong>
</a>

<style>
  strong {
    text-decoration: inherit;
  }
</style>
