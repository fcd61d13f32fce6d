<!-- @component The events behind one line of the map. -->
<script lang="ts">
  import { Dialog, Text } from "$kit";
  import { fullName, harmless } from "$lib/format";
  import CitedEvent from "./CitedEvent.svelte";
  import { tieInWords, type Pair } from "./team";

  let { pair, onclose }: { pair: Pair; onclose: () => void } = $props();
</script>

<Dialog title={harmless(`${fullName(pair.from)} and ${fullName(pair.to)}`)} wide {onclose}>
  {#each pair.edge.ties as tie (tie.kind)}
    {const shown = $derived(tie.files.length || tie.events.length)}
    <section>
      <h3>
        {tieInWords(tie)}
        {#if shown < tie.count}<span class="muted">the latest {shown}</span>{/if}
      </h3>
      {#each tie.files as value, index (index)}<p class="mono muted clip">
          <Text {value} />
        </p>{/each}
      <ul class="rows">
        {#each tie.events as seq (seq)}<CitedEvent {seq} />{/each}
      </ul>
    </section>
  {/each}
</Dialog>

<style>
  h3 span {
    font-weight: 400;
  }
</style>
