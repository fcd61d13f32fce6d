<script lang="ts">
  import type { Card } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { act } from "$lib/task.svelte";

  let { peer }: { peer: Card } = $props();

  let reading = $state(false);

  async function survey() {
    reading = true;
    await act("survey", { peer: peer.id });
    reading = false;
  }
</script>

{#if moment.live && peer.wake?.repository && peer.wake.worktree}
  <button title="Credit its commits and make its claims now" disabled={reading} onclick={survey}>
    {reading ? "Reading…" : "Read work tree"}
  </button>
{/if}
