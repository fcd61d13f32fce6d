<!-- @component The lines of the map as a table. Each row opens its events. -->
<script lang="ts">
  import { Pager, PeerLink, Text, Time } from "$kit";
  import { tieInWords, type Pair, type Teammate } from "./team";

  let { pairs, onopen }: { pairs: Pair[]; onopen: (pair: Pair) => void } = $props();

  const SIZE = 10;

  let offset = $state(0);

  const lastAt = ({ edge }: Pair) =>
    new Date(Math.max(...edge.ties.map((tie) => Date.parse(tie.lastAt)))).toISOString();
</script>

{#snippet cell(peer: Teammate)}
  <td class="clip">
    <PeerLink {peer} />{#if peer.with}<span class="muted">
        <Text value=", with {peer.with}" ours />
      </span>{/if}
  </td>
{/snippet}

<table>
  <thead>
    <tr><th>Peer</th><th>Works with</th><th>How</th><th class="number last">Last</th></tr>
  </thead>
  <tbody>
    {#each pairs.slice(offset, offset + SIZE) as pair (pair.key)}
      <tr>
        {@render cell(pair.from)}
        {@render cell(pair.to)}
        <td>
          <button class="plain" title="Open the events" onclick={() => onopen(pair)}>
            {pair.edge.ties.map(tieInWords).join(", ")}
          </button>
        </td>
        <td class="number muted"><Time at={lastAt(pair)} /></td>
      </tr>
    {/each}
  </tbody>
</table>
<Pager bind:offset size={SIZE} total={pairs.length} />

<style>
  table {
    table-layout: fixed;
  }

  .last {
    width: 110px;
  }

  td button {
    text-decoration: underline dotted var(--muted);
    text-underline-offset: 3px;
    white-space: normal;
  }
</style>
