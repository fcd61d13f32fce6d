<script lang="ts">
  import { Dialog, PeerLink, Text } from "$kit";
  import type { AttentionItem } from "$lib/features";
  import WakeList from "./WakeList.svelte";

  let { item }: { item: AttentionItem } = $props();

  let open = $state(false);
</script>

{#if item.kind === "lapsed"}<button onclick={() => (open = true)}>Open last wake</button>{/if}
{#if open}
  <Dialog title="Last wakes" wide onclose={() => (open = false)}>
    <p><PeerLink peer={item.peer} /> <Text value={item.text} /></p>
    <WakeList peer={item.peer.id} />
  </Dialog>
{/if}
