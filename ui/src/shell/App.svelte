<script lang="ts">
  import { Slots } from "$kit";
  import { contributions } from "$lib/features";
  import { router } from "$lib/router.svelte";
  import Opening from "./Opening.svelte";
  import Outlet from "./Outlet.svelte";
  import Sidebar from "./Sidebar.svelte";
  import Toasts from "./Toasts.svelte";
</script>

<Opening>
  <div class="app">
    <Sidebar />
    <header class="row"><Slots slots={contributions("topBar")} props={{}} /></header>
    <section aria-label="Notices"><Slots slots={contributions("banners")} props={{}} /></section>
    {#key router.path}<Outlet />{/key}
  </div>
</Opening>
<Slots slots={contributions("overlays")} props={{}} />
<Toasts />

<style>
  .app {
    display: grid;
    grid-template: 52px auto minmax(0, 1fr) / clamp(172px, 14vw, 196px) minmax(0, 1fr);
    height: 100vh;
  }

  header {
    gap: 12px;
    padding: 0 24px;
    border-bottom: 1px solid var(--line);
  }
</style>
