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
  <button
    title="Look now for its new commits, conflicts and unsaved files"
    disabled={reading}
    onclick={survey}
  >
    {reading ? "Checking…" : "Check its work tree"}
  </button>
{/if}
