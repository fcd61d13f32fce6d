<script lang="ts">
  import { changes } from "$lib/changes.svelte";
  import ChangesDialog from "./ChangesDialog.svelte";

  const close = () => (changes.shown = undefined);
</script>

<svelte:window onhashchange={close} />

{#key changes.shown}
  {#if changes.shown}<ChangesDialog request={changes.shown} onclose={close} />{/if}
{/key}
