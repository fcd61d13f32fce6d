<!-- @component Text in the order of its characters, with a mark for each that would not show. -->
<script lang="ts">
  import { reveal } from "./reveal";

  let { text }: { text: string } = $props();
</script>

<bdo dir="ltr">
  {#each reveal(text) as piece, index (index)}{#if piece.hidden}<mark>
        {piece.text}
      </mark>{:else}{piece.text}{/if}{/each}
</bdo>

<style>
  mark {
    margin: 0 1px;
    padding: 0 3px;
    border: 1px solid var(--bad);
    border-radius: 3px;
    background: none;
    color: var(--bad);
    white-space: nowrap;
  }
</style>
