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
    <div class="docks"><Slots slots={contributions("docks")} props={{}} /></div>
  </div>
</Opening>
<Slots slots={contributions("overlays")} props={{}} />
<Toasts />

<style>
  .app {
    display: grid;
    grid-template:
      "sidebar top top" 52px
      "sidebar notices notices" auto
      "sidebar screen docks" minmax(0, 1fr)
      / clamp(172px, 12vw, 196px) minmax(0, 1fr) auto;
    height: 100dvh;
  }

  section {
    grid-area: notices;
    min-width: 0;
  }

  .docks {
    display: flex;
    grid-area: docks;
    min-height: 0;
  }

  header {
    grid-area: top;
    gap: 12px;
    padding: 0 24px;
    border-bottom: 1px solid var(--line);
  }

  /* Where there is no room beside the screen, a dock lies over it. */
  @media (max-width: 1180px) {
    .docks {
      z-index: 2;
      grid-area: screen;
      justify-self: end;
      max-width: 100%;
    }
  }

  @media (max-width: 720px) {
    .app {
      grid-template:
        "brand links" 46px
        "top top" 46px
        "notices notices" auto
        "screen screen" minmax(0, 1fr)
        "foot foot" auto
        / auto minmax(0, 1fr);
    }

    header {
      gap: 8px;
      padding: 0 12px;
    }
  }
</style>
