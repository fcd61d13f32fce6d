<!-- @component Asks before a layout that the operator's habits have earned moves the sidebar. -->
<script lang="ts">
  import { query } from "$lib/query.svelte";
  import { act } from "$lib/task.svelte";
  import { opening } from "./opening.svelte";
  import { layoutName, partsOf } from "./profile";

  // It may be applied in Settings or from a terminal meanwhile.
  const present = query("profile.show", () => (opening.offer ? {} : null));

  const links = $derived(partsOf("sidebar", opening.offer?.layout ?? []));
  const titles = (folded: boolean) =>
    links
      .filter(({ collapsed }) => collapsed === folded)
      .map(({ title }) => title)
      .join(", ");
  const isApplied = $derived(!!present.data?.recorded && !present.data.pending);
</script>

{#if opening.offer && !isApplied}
  <div class="banner row wrap">
    <p class="grow">
      <strong>
        The {layoutName(opening.offer.cohort).toLowerCase()} fits what you have done lately.
      </strong>
      <span class="muted">
        The sidebar would read {titles(false)}{titles(true) && `, with ${titles(true)} under More`}.
      </span>
    </p>
    <button onclick={() => act("profile.open", {})}>Use it</button>
    <button class="quiet" onclick={() => opening.decline()}>Keep my sidebar</button>
  </div>
{/if}

<style>
  p {
    flex-basis: 280px;
  }
</style>
