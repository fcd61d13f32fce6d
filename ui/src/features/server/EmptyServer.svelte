<script lang="ts">
  import { Empty } from "$kit";
  import { session } from "$lib/transport/session.svelte";
</script>

{#if session.holder}
  <Empty title="No peers yet">
    <p>On the server, make a key for a machine that runs agents:</p>
    <p><code>wakeline access add laptop --scope agent</code></p>
    <p>Then, in a project on that machine:</p>
    <p><code>WAKELINE_KEY=… wakeline connect claude-code --server {location.origin}</code></p>
  </Empty>
{/if}
