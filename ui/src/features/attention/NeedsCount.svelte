<script lang="ts">
  import { Pill } from "$kit";
  import { number } from "$lib/format";
  import { needs } from "./attention.svelte";
</script>

{#if needs.total > 0}<Pill tone="warn" title="Needs you">{number(needs.total)}</Pill>{/if}
