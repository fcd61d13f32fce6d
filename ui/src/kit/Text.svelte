<!-- @component Text that someone else wrote. It cannot reorder or restyle the words around it. -->
<script lang="ts">
  import { harmless } from "$lib/format";

  interface Props {
    value: string;
    quoted?: boolean;
    /** Keeps it to one line, and cuts it at its own end, which is the left in Arabic or Hebrew. */
    clip?: boolean;
  }

  let { value, quoted = false, clip = false }: Props = $props();

  const quotes = $derived(quoted ? ["“", "”"] : []);
</script>

{quotes[0]}<bdi class={{ clip }}>{harmless(value)}</bdi>{quotes[1]}

<style>
  .clip {
    display: inline-block;
    max-width: var(--clip-width, 100%);
    text-decoration: inherit;
    vertical-align: bottom;
  }
</style>
