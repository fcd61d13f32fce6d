<script lang="ts">
  import type { Data } from "$lib/api";
  import { copy } from "$lib/desktop";
  import { number } from "$lib/format";

  let { bodies, witness }: Pick<Data<"export">, "bodies" | "witness"> = $props();
</script>

{#if bodies}
  <p>
    Bodies: {number(bodies.included)} included, {number(bodies.withheld)} withheld, {number(
      bodies.erased,
    )} erased.
  </p>
{/if}
<div class="row">
  <p class="grow muted">
    Only a head that travels apart from the file can rule out a full rewrite.
  </p>
  <button title={witness} onclick={() => copy(witness)}>Copy the head</button>
</div>
