<script lang="ts">
  import { untrack } from "svelte";
  import { Panel } from "$kit";
  import { harmless } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { connecting } from "./connect.svelte";
  import WorkTrees from "./WorkTrees.svelte";

  let { name, dir, onsettle }: { name: string; dir: string; onsettle: () => void } = $props();

  const list = query("worktree.list", () => ({ dir }));
  const worktrees = $derived(list.data?.worktrees);
  /** It is in use already, or is bare and has nowhere for an agent to run. */
  const needless = $derived(
    worktrees?.length === 0 || worktrees?.some((tree) => tree.connected.length > 0 || tree.hasRun),
  );

  $effect(() => {
    if (needless) untrack(onsettle);
  });
</script>

{#if moment.live && worktrees && !needless}
  <Panel
    title="Connect your agents"
    note="in {harmless(name)}, to see who is working and who is waiting for you"
  >
    {#snippet actions()}
      <button class="quiet" onclick={onsettle}>Not now</button>
      <button class="primary" onclick={() => (connecting.target = { dir })}>Connect</button>
    {/snippet}
    <WorkTrees {worktrees} />
  </Panel>
{/if}
