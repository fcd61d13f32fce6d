<script lang="ts">
  import { peerColour } from "$lib/colours";

  let { peer, size = 32 }: { peer: { id: string; name: string }; size?: number } = $props();

  const initial = $derived(/[\p{L}\p{N}]/u.exec(peer.name)?.[0].toUpperCase() ?? "·");
</script>

<span aria-hidden="true" style:--size="{size}px" style:background={peerColour(peer.id)}>
  {initial}
</span>

<style>
  span {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: var(--size);
    height: var(--size);
    border-radius: 26%;
    color: var(--on-series);
    font: 650 calc(var(--size) * 0.44) / 1 var(--sans);
  }
</style>
