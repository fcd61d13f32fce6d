<!-- @component The side panel's claims: what Wakeline read of the branch, and then the peer's own. -->
<script lang="ts">
  import { RunSection } from "$kit";
  import { may } from "$lib/api";
  import type { Card } from "$lib/features";
  import { count } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { href } from "$lib/router.svelte";
  import SeeChanges from "../changes/SeeChanges.svelte";
  import ClaimBadge from "./ClaimBadge.svelte";

  let { peer }: { peer: Card } = $props();

  const automatic = $derived(peer.claims.filter(({ aspect }) => aspect));
  const own = $derived(peer.claims.filter(({ aspect }) => !aspect));
</script>

{#if peer.claims.length > 0}
  <div class="stack">
    {#if automatic.length > 0}
      <RunSection title="Its branch">
        {#each automatic as claim (claim.id)}<ClaimBadge {claim} withOutput />{/each}
        {#if moment.live && peer.wake?.worktree && may("changes")}<p><SeeChanges {peer} /></p>{/if}
      </RunSection>
    {/if}
    {#if own.length > 0}
      <RunSection title="It claims">
        {#each own as claim (claim.id)}<ClaimBadge {claim} />{/each}
      </RunSection>
    {/if}
    {#if peer.claimsOmitted > 0}
      <a class="muted small" href={href("peers", peer.id)}>
        {count(peer.claimsOmitted, "more claim")}
      </a>
    {/if}
  </div>
{/if}

<style>
  div {
    gap: 16px;
  }
</style>
