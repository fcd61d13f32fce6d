<!-- @component Sums up the operator's absence at the top of the Overview, if anything came of it. -->
<script lang="ts">
  import { Icon, Time } from "$kit";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { filtered } from "$lib/router.svelte";
  import { scope } from "$lib/scope.svelte";
  import { catchUp, forgetIfBack, leftAt } from "./absence.svelte";
  import { headlines } from "./digest";

  const since = $derived(moment.live ? leftAt() : undefined);
  const digest = query("digest", () => (since ? { ...scope, since, limit: 0 } : null));
  const parts = $derived(digest.data ? headlines(digest.data.totals) : []);

  /** A branch may have been ready since before the absence, so that alone is no news. */
  const hasNews = $derived(
    !!digest.data && headlines({ ...digest.data.totals, ready: 0 }).length > 0,
  );

  $effect(() => {
    const isWholeTeam = !scope.repository && !digest.data?.repository;
    if (digest.data && !hasNews && isWholeTeam) forgetIfBack();
  });
</script>

{#if since && hasNews}
  <div class="surface row wrap" data-banner="digest">
    <p class="grow row wrap">
      <strong>Since you left, <Time at={since} /></strong>
      {#each parts as part (part)}<span>{part}</span>{/each}
    </p>
    <a class="button" href={filtered("digest", { since })}>Read the digest</a>
    <button class="quiet icon" aria-label="Dismiss the digest" onclick={catchUp}>
      <Icon name="cross" />
    </button>
  </div>
{/if}

<style>
  p {
    flex-basis: 240px;
    gap: 2px 20px;
  }

  div {
    padding: 4px 6px 4px 14px;
  }
</style>
