<!-- @component The deeds behind a bar or a figure. -->
<script lang="ts" module>
  import type { Request } from "$lib/api";
  import type { Span } from "./chart";

  export interface Selection extends Pick<Request<"deeds">, "kind" | "direction" | "repository"> {
    title: string;
    span?: Span;
  }
</script>

<script lang="ts">
  import { Dialog } from "$kit";
  import type { Card } from "$lib/features";
  import { harmless } from "$lib/format";
  import RecordList from "../records/RecordList.svelte";
  import { between, isHourly } from "./chart";

  interface Props {
    peer: Card;
    selection: Selection;
    onzoom: (span: Span) => void;
    onclose: () => void;
  }

  let { peer, selection, onzoom, onclose }: Props = $props();

  const { title, span, ...filter } = $derived(selection);

  function zoom(to: Span) {
    onzoom(to);
    onclose();
  }
</script>

<Dialog title="{filter.kind === 'stall' ? 'Blockers' : 'Work'}: {harmless(title)}" wide {onclose}>
  {#if span && !filter.direction && !isHourly(span)}
    <p><button onclick={() => zoom(span)}>Zoom to this span</button></p>
  {:else if filter.kind === "stall"}
    <p class="muted">A run that crashed with work open counts too, and is listed under Runs.</p>
  {/if}
  <RecordList {peer} filter={{ ...filter, ...between(span) }} size={25} />
</Dialog>
