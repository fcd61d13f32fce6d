<script lang="ts">
  import { connecting } from "./connect.svelte";
</script>

<p class="row wrap muted">
  No history to import? A connected agent appears here at its first start.
  <button onclick={() => (connecting.target = {})}>Connect an agent</button>
</p>

<style>
  p {
    justify-content: space-between;
    max-width: 660px;
    margin: var(--gap) auto 0;
  }
</style>
