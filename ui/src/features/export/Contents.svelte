<script lang="ts">
  import type { Data } from "$lib/api";
  import { copy } from "$lib/desktop";
  import { number } from "$lib/format";

  let { bodies, witness }: Pick<Data<"export">, "bodies" | "witness"> = $props();
</script>

{#if bodies}
  {const { included, withheld, erased } = $derived(bodies)}
  <p>Bodies: {number(included)} included, {number(withheld)} withheld, {number(erased)} erased.</p>
{/if}
<div class="row">
  <p class="grow muted">
    Only a head that travels apart from the file can rule out a full rewrite.
  </p>
  <button title={witness} onclick={() => copy(witness)}>Copy the head</button>
</div>
