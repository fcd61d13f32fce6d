<!-- @component Shows the side panel on the Overview, and hands the focus back when it closes. -->
<script lang="ts">
  import { router } from "$lib/router.svelte";
  import { sidePanel } from "$lib/side-panel.svelte";
  import SidePanel from "./SidePanel.svelte";

  const id = $derived(router.path === "/" ? sidePanel.peer : undefined);

  function close() {
    document.querySelector<HTMLElement>(".card [aria-expanded=true]")?.focus();
    sidePanel.close();
  }

  function escape({ key }: KeyboardEvent) {
    if (id && key === "Escape" && !document.querySelector("dialog[open]")) close();
  }
</script>

<!-- Going to another screen closes it. -->
<svelte:window onkeydown={escape} onhashchange={() => router.path !== "/" && sidePanel.close()} />

<!-- Anew for each peer, so that no draft or pending answer passes from one to the next. -->
{#key id}
  {#if id}<SidePanel {id} onclose={close} />{/if}
{/key}
