<script lang="ts">
  import { Empty, Loaded, Page } from "$kit";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { router } from "$lib/router.svelte";
  import Section from "./Section.svelte";

  const peer = $derived(router.param("peer"));
  const queue = query("review.list", () => ({ peer, limit: 0, asOf: moment.asOf }));
</script>

<Page
  title="Review"
  note="What waits for your judgement. Your decision is recorded, and changes no peer."
>
  {#snippet actions()}
    {#if peer}<a class="button" href="#/review">Show the whole team</a>{/if}
  {/snippet}
  <Loaded query={queue}>
    {#snippet children({ kinds })}
      {#each kinds as { kind, count } (kind)}
        <Section {kind} {peer} total={count} />
      {:else}
        <div class="surface">
          <Empty title="Nothing waits for review">
            Proposed names, authors who may be one peer, and beliefs that differ from a peer's
            record appear here.
          </Empty>
        </div>
      {/each}
    {/snippet}
  </Loaded>
</Page>
