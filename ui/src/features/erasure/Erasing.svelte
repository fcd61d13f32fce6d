<script lang="ts">
  import EraseDialog from "./EraseDialog.svelte";
  import { erasing } from "./erasing.svelte";
</script>

{#key erasing.target}
  {#if erasing.target}
    <EraseDialog target={erasing.target} onclose={() => (erasing.target = undefined)} />
  {/if}
{/key}
