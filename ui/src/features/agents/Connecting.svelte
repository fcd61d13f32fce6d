<script lang="ts">
  import ConnectDialog from "./ConnectDialog.svelte";
  import { connecting } from "./connect.svelte";
</script>

{#if connecting.target}
  <ConnectDialog target={connecting.target} onclose={() => (connecting.target = undefined)} />
{/if}
