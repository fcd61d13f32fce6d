<!-- @component What an event stores, as rows of a `dl.facts`: texts as they are, and lists line by line. -->
<script lang="ts">
  import { Text } from "$kit";
  import { harmless } from "$lib/format";
  import { rowsOf } from "./stored";

  let { value }: { value: unknown } = $props();
</script>

{#each rowsOf(value) as { label, lines }, index (index)}
  <dt>{harmless(label)}</dt>
  <dd>
    {#each lines as line, index (index)}<p><Text value={line} /></p>{/each}
  </dd>
{/each}

<style>
  p {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
