<script lang="ts">
  import { session } from "$lib/transport/session.svelte";
</script>

{#if !session.isConnected}
  <p class="banner" role="status">
    <strong>The server does not answer.</strong>
    <span class="muted">What you see may be out of date. Trying again…</span>
  </p>
{/if}
