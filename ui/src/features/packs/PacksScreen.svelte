<script lang="ts">
  import { Columns, ErrorNote, Loaded, Page, Panel } from "$kit";
  import { may } from "$lib/api";
  import { count } from "$lib/format";
  import { query, refresh } from "$lib/query.svelte";
  import Compare from "./Compare.svelte";
  import Drafts from "./Drafts.svelte";
  import PackCard from "./PackCard.svelte";
  import { COMPONENTS } from "./packs";

  let folder = $state<string>();

  const list = query("pack.list", () => ({ packs: folder }));
</script>

<!-- Drafts are edited elsewhere, and nothing watches their folder. -->
<svelte:window onfocus={refresh} />

<Page
  title="Packs"
  note="The values that a run's work is checked against. A result is advice about that work."
>
  {#snippet actions()}{#if may("pack.ratify")}<Drafts bind:folder />{/if}{/snippet}
  <Loaded query={list}>
    {#snippet children({ packs, faulty, omitted, default: defaultId, development })}
      <Columns>
        {#if development}
          <p class="muted">The development setting is on, so a run may use an unratified pack.</p>
        {/if}
        {#each faulty as { id, fault } (id)}
          <ErrorNote error={{ code: "invalid", message: fault }} />
        {/each}
        {#each packs as pack (pack.id)}
          <PackCard {pack} {folder} isDefault={pack.id === defaultId} />
        {/each}
        {#if omitted > 0}<p class="muted">{count(omitted, "more pack")} left out.</p>{/if}
        {#snippet side()}
          <Compare {packs} {folder} from={defaultId} />
          <Panel title="What is measured" note="an axis weighs these three">
            <dl class="facts">
              {#each COMPONENTS as { name, meaning } (name)}
                <dt>{name}</dt>
                <dd>How much of the work {meaning}</dd>
              {/each}
            </dl>
          </Panel>
          <Panel title="Safety floor" note="enforced beside every pack">
            <ul class="rows">
              {#each packs[0]?.boundaries.filter(({ enforced }) => enforced) ?? [] as { id, rule } (id)}
                <li>{rule}</li>
              {/each}
            </ul>
          </Panel>
        {/snippet}
      </Columns>
    {/snippet}
  </Loaded>
</Page>
