<script lang="ts">
  import { Avatar, PeerLink, Text, Time } from "$kit";
  import type { Card } from "$lib/features";
  import { number } from "$lib/format";
  import Sparkline from "./Sparkline.svelte";
  import StatePill from "./StatePill.svelte";

  let { peer }: { peer: Card } = $props();

  // Peers may share a name, and the address tells them apart best.
  const detail = $derived(peer.signatures[0]?.email || `@${peer.handles[0] ?? peer.id}`);
</script>

<tr>
  <th scope="row">
    <div class="row">
      <Avatar {peer} size={26} />
      <div class="grow">
        <p class="clip"><PeerLink {peer} /></p>
        <p class="clip mono muted"><Text value={detail} clip /></p>
      </div>
    </div>
  </th>
  <td><StatePill {peer} /></td>
  <td class="clip mono muted engine"><Text value={peer.engine ?? "unknown"} clip /></td>
  <td class="weeks"><div class="row"><Sparkline weeks={peer.sparkline} /></div></td>
  <td class="number deeds">{number(peer.deeds)}</td>
  <td class="number muted">
    {#if peer.lastActiveAt}<Time at={peer.lastActiveAt} />{:else}never{/if}
  </td>
</tr>
