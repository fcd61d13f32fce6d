<!-- @component Rows of plain text for a `dl.facts`. A fact with no value is left out. -->
<script lang="ts">
  import Text from "./Text.svelte";

  let { facts }: { facts: Record<string, string | null | undefined> } = $props();
</script>

{#each Object.entries(facts) as [name, value] (name)}
  {#if value}
    <dt>{name}</dt>
    <dd><Text {value} /></dd>
  {/if}
{/each}
