<!-- @component The agents at work, as rows or cards. Everyone else is one line, however large the team is. -->
<script lang="ts">
  import { Empty, Loaded, Panel } from "$kit";
  import { count, number } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { href } from "$lib/router.svelte";
  import { scope } from "$lib/scope.svelte";
  import AgentRow from "./AgentRow.svelte";
  import { keepPlaces } from "./rows";
  import { form, shown } from "./shown.svelte";

  const FORMS = [
    ["rows", "Rows"],
    ["cards", "Cards"],
  ] as const;

  const overview = query("overview", () => ({ ...scope, asOf: moment.asOf }));
  const running = $derived(overview.data?.running ?? 0);

  let places: string[] = [];
  const rows = $derived.by(() => {
    const read = overview.data?.rows ?? [];
    const ids = read.map(({ card }) => card.id);
    places = keepPlaces(moment.live ? places : [], ids);
    return read.toSorted((a, b) => places.indexOf(a.card.id) - places.indexOf(b.card.id));
  });

  const note = $derived.by(() => {
    const crashed = rows.filter(({ card }) => card.state === "lapsed").length;
    const live = running > 0 ? `${number(running)} running` : "none running";
    return crashed > 0 ? `${live}, ${number(crashed)} crashed` : live;
  });

  $effect(() => {
    shown.rows = rows;
    return () => (shown.rows = []);
  });
</script>

<Panel title={running > 0 ? "Agents" : "Most recently active"} {note} bare>
  {#snippet actions()}
    <div class="row forms" role="group" aria-label="Show as">
      {#each FORMS as [value, label] (value)}
        <button
          class="quiet"
          aria-pressed={form.value === value}
          onclick={() => (form.value = value)}
        >
          {label}
        </button>
      {/each}
    </div>
  {/snippet}
  <Loaded query={overview}>
    {#snippet children({ fromHistory, others })}
      {#if rows.length === 0}
        <Empty title="No peer had worked here by then">Choose another time or repository.</Empty>
      {:else}
        <ul class={form.value === "rows" ? "surface list" : "cards"}>
          {#each rows as row (row.card.id)}
            <li class={{ surface: form.value === "cards" }}><AgentRow {row} /></li>
          {/each}
        </ul>
      {/if}
      {#if fromHistory + others > 0}
        <a class="muted folded" href={href("peers")}>
          {#if others > 0}{count(others, "other peer")}{fromHistory > 0 ? ", and " : ""}{/if}
          {#if fromHistory > 0}{number(fromHistory)} more from Git history{/if}
        </a>
      {/if}
    {/snippet}
  </Loaded>
</Panel>

<style>
  li {
    container-type: inline-size;
  }

  .list,
  .cards li {
    overflow: hidden;
  }

  .list li + li {
    border-top: 1px solid var(--line);
  }

  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(264px, 1fr));
    gap: 8px;
  }

  .forms {
    gap: 2px;
  }

  .forms button {
    min-height: 24px;
    padding: 2px 9px;
    font-size: 12px;
  }

  .forms [aria-pressed="true"] {
    color: var(--text);
  }

  .folded {
    align-self: start;
  }
</style>
