<script lang="ts">
  import type { Card } from "$lib/features";
  import Lifecycle from "./Lifecycle.svelte";
  import NewPersona from "./NewPersona.svelte";
  import { personaOf } from "./persona";

  let { peer }: { peer: Card } = $props();

  const shown = personaOf(() => peer.id);
</script>

{#if shown.data?.persona}
  {#key peer.id}<Lifecycle persona={shown.data.persona} />{/key}
{:else if shown.data && peer.handles[0]}
  <NewPersona handle={peer.handles[0]} />
{/if}
