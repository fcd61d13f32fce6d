<!-- @component Text that someone else wrote. It cannot reorder or restyle the words around it. -->
<script lang="ts">
  import { harmless } from "$lib/format";

  let { value, quoted = false }: { value: string; quoted?: boolean } = $props();

  const quotes = $derived(quoted ? ["“", "”"] : []);
</script>

{quotes[0]}<bdi>{harmless(value)}</bdi>{quotes[1]}
