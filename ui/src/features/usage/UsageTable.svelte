<!-- @component Rows of tokens and cost, each with a bar for its share. -->
<script lang="ts" generics="Item extends Figures">
  import type { Snippet } from "svelte";
  import { number } from "$lib/format";
  import { brief, cost, type Figures } from "./usage";

  interface Props {
    heading: string;
    rows: Item[];
    label: Snippet<[Item]>;
  }

  let { heading, rows, label }: Props = $props();

  const highest = $derived(Math.max(0, ...rows.map((row) => row.cost ?? 0)));
</script>

<table>
  <thead>
    <tr>
      <th>{heading}</th>
      <th class="number">Runs</th>
      <th class="number">Input</th>
      <th class="number">Cache read</th>
      <th class="number">Cache write</th>
      <th class="number">Output</th>
      <th class="number">Cost</th>
      <td class="share"></td>
    </tr>
  </thead>
  <tbody>
    {#each rows as row, index (index)}
      <tr>
        <th>{@render label(row)}</th>
        <td class="number">{number(row.runs)}</td>
        {#each [row.input, row.cacheRead, row.cacheWrite, row.output] as tokens, kind (kind)}
          <td class="number" title={number(tokens)}>{brief(tokens)}</td>
        {/each}
        <td class="number">{cost(row)}</td>
        <td class="share">
          {#if row.cost}<span style:width="{(100 * row.cost) / highest}%"></span>{/if}
        </td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  tbody th {
    overflow-wrap: anywhere;
  }

  .share {
    width: 16%;
  }

  .share span {
    display: block;
    min-width: 1px;
    height: 8px;
    border-radius: 2px;
    background: var(--series-0);
  }
</style>
