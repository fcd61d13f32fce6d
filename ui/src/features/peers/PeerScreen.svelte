<script lang="ts">
  import { Avatar, Empty, Loaded, Panels, Slots, Text } from "$kit";
  import { contributions, type Card } from "$lib/features";
  import { count, day, fullName } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { href } from "$lib/router.svelte";
  import DidYouMean from "./DidYouMean.svelte";
  import Present from "./Present.svelte";
  import StatePill from "./StatePill.svelte";

  let { peer: id }: { peer: string } = $props();

  const card = query("peer.show", () => ({ peer: id, asOf: moment.asOf }));

  const facts = ({ handles, deeds, firstSeenAt, engine }: Card) => [
    ...handles.slice(0, 1).map((handle) => `@${handle}`),
    `${count(deeds, "piece of work", "pieces of work")} since ${day(firstSeenAt)}`,
    ...(engine ? [`on ${engine}`] : []),
  ];
</script>

{#if card.error?.code === "not_found"}
  <Empty title="There is no such peer">
    <DidYouMean failure={card.error} />
    <a class="link" href={href("peers")}>See all peers</a>
  </Empty>
{:else}
  <Loaded query={card}>
    {#snippet children(peer)}
      <header class="row wrap">
        <div class="row who">
          <Avatar {peer} size={44} />
          <div class="grow">
            <div class="row">
              <h1 class="clip"><Text value={fullName(peer)} clip /></h1>
              <StatePill {peer} />
            </div>
            <p class="muted clamp">
              {#each facts(peer) as fact, index (index)}{index ? " · " : ""}<Text
                  value={fact}
                  ours
                />{/each}
            </p>
            <div class="details">
              <Slots slots={contributions("cardDetails")} props={{ peer }} />
            </div>
          </div>
        </div>
        <div class="row wrap"><Slots slots={contributions("peerActions")} props={{ peer }} /></div>
      </header>
      {#if peer.wake}<Present {peer} wake={peer.wake} />{/if}
      <Panels screen="peer" peer={peer.id} slots={contributions("peerPanels")} props={{ peer }} />
    {/snippet}
  </Loaded>
{/if}

<style>
  .who {
    flex: 1 1 500px;
    gap: 12px;
  }

  .details > :global(*) {
    margin-top: 5px;
  }
</style>
