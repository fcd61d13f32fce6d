<!-- @component A message that is worded for a terminal too, with commands between backticks. -->
<script lang="ts">
  import Text from "./Text.svelte";

  let { text }: { text: string } = $props();
</script>

{#each text.split(/`([^`]+)`/) as value, index (index)}
  {#if index % 2}<code><Text {value} /></code>{:else}<Text {value} />{/if}
{/each}
