<script lang="ts">
  import { Avatar, Slots, Text, Time } from "$kit";
  import { familyColour } from "$lib/colours";
  import { contributions, type Card } from "$lib/features";
  import { count, harmless } from "$lib/format";
  import { href } from "$lib/router.svelte";
  import ClaimBadge from "../claims/ClaimBadge.svelte";
  import Sparkline from "./Sparkline.svelte";
  import StatePill from "./StatePill.svelte";

  let { peer }: { peer: Card } = $props();

  const OWN_CLAIMS_SHOWN = 2;
  const AUTOMATIC_CLAIMS_SHOWN = 5;

  const page = $derived(href("peers", peer.id));
  const own = $derived(peer.claims.filter(({ aspect }) => !aspect).slice(0, OWN_CLAIMS_SHOWN));
  const automatic = $derived(
    peer.claims.filter(({ aspect }) => aspect).slice(0, AUTOMATIC_CLAIMS_SHOWN),
  );
  const moreClaims = $derived(
    peer.claims.length - own.length - automatic.length + peer.claimsOmitted,
  );
</script>

<article
  class="surface stack card"
  aria-label={harmless(peer.name)}
  style:--family={familyColour(peer.family)}
>
  <header class="row">
    <Avatar {peer} />
    <a class="grow" href={page} title={harmless(peer.name)}>
      <h3 class="clip"><Text value={peer.name} clip /></h3>
      {#if peer.handles[0]}<p class="mono muted clip">@<Text value={peer.handles[0]} /></p>{/if}
    </a>
    <StatePill {peer} />
  </header>
  <Slots slots={contributions("cardDetails")} props={{ peer }} />
  <p class="row muted small">
    <span
      class="grow mono clip"
      title="The model that it last ran on. The card's edge has its family's colour"
    >
      <Text value={peer.engine ?? "engine not observed"} clip />
    </span>
    {#if peer.lastActiveAt}<Time at={peer.lastActiveAt} />{/if}
  </p>
  <div class="row figures">
    <Sparkline weeks={peer.sparkline} />
    <a class="muted small number" href={page}>{count(peer.deeds, "deed")}</a>
  </div>
  {#if automatic.length > 0}
    <div class="claim automatic" data-node="card.stale-badges">
      {#each automatic as claim (claim.id)}<ClaimBadge {claim} brief />{/each}
    </div>
  {/if}
  {#each own as claim (claim.id)}
    <div class="claim" data-node="card.stale-badges"><ClaimBadge {claim} /></div>
  {/each}
  {#if moreClaims > 0}<a class="muted small" href={page}>{count(moreClaims, "more claim")}</a>{/if}
</article>

<style>
  article {
    gap: 7px;
    padding: 13px 14px 12px 16px;
    box-shadow: inset 3px 0 var(--family);
  }

  h3 {
    font-size: 15px;
    line-height: 1.25;
  }

  header a:hover {
    text-decoration: none;
  }

  header a:hover h3 {
    text-decoration: underline;
  }

  .figures {
    align-items: end;
    line-height: 1;
  }

  .claim {
    padding-top: 7px;
    border-top: 1px solid var(--line);
  }

  .automatic {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 5px;
  }
</style>
