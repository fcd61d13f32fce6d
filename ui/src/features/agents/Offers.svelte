<!-- @component Offers Connect for one repository at a time, until that is done or declined. -->
<script lang="ts">
  import { Panel } from "$kit";
  import { harmless } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { Setting } from "$lib/setting.svelte";
  import { connecting, folders } from "./connect.svelte";
  import WorkTrees from "./WorkTrees.svelte";

  /** Remembered, so that a busy team's every event does not run Git again. */
  const settled = new Setting<string>("connect-offered", "");
  const known = query("repository.list", () => ({}));
  const folder = $derived(
    known.data && folders(known.data).find(({ path }) => !settled.value.split("\n").includes(path)),
  );
  const list = query("worktree.list", () => (folder ? { dir: folder.path } : null));
  const worktrees = $derived(
    list.data?.worktrees.some(({ path }) => path === folder?.path) ? list.data.worktrees : [],
  );
  const inUse = $derived(worktrees.some((tree) => tree.connected.length > 0 || tree.peer));

  function settle() {
    if (folder) settled.value += `${folder.path}\n`;
  }

  $effect(() => {
    if (inUse) settle();
  });
</script>

{#if moment.live && folder && worktrees.length > 0 && !inUse}
  <Panel
    title="Connect your agents"
    note="in {harmless(folder.name)}, to see who is working and who is waiting for you"
  >
    {#snippet actions()}
      <button class="quiet" onclick={settle}>Not now</button>
      <button class="primary" onclick={() => (connecting.target = { dir: folder.path })}>
        Connect
      </button>
    {/snippet}
    <WorkTrees {worktrees} />
  </Panel>
{/if}
