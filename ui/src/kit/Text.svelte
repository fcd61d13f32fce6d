<!-- @component Text that someone else wrote. It cannot reorder or restyle the words around it. -->
<script lang="ts">
  import { harmless } from "$lib/format";

  interface Props {
    value: string;
    quoted?: boolean;
    /** Keeps it to one line, and cuts it at its own end, which is the left in Arabic or Hebrew. */
    clip?: boolean;
    /** A sentence of ours around names, which reads left to right whatever name opens it. */
    ours?: boolean;
  }

  let { value, quoted = false, clip = false, ours = false }: Props = $props();

  const quotes = $derived(quoted ? ["“", "”"] : []);
</script>

{quotes[0]}<bdi dir={ours ? "ltr" : "auto"} class={{ clip }}>{harmless(value)}</bdi>{quotes[1]}

<style>
  .clip {
    display: inline-block;
    max-width: var(--clip-width, 100%);
    text-decoration: inherit;
    vertical-align: bottom;
  }
</style>
