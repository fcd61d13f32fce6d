<script lang="ts">
  import type { Data } from "$lib/api";
  import { inspector } from "$lib/inspector.svelte";
  import { moment } from "$lib/moment.svelte";
  import { erasing } from "./erasing.svelte";

  let { event }: { event: Data<"event"> } = $props();

  function ask() {
    erasing.events([event.seq]);
    inspector.seq = undefined;
  }
</script>

{#if moment.live && JSON.stringify(event.body) !== "{}"}
  <button class="quiet" onclick={ask}>Erase its text…</button>
{/if}
