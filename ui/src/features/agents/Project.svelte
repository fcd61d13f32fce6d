<script lang="ts">
  import { Loaded, Text } from "$kit";
  import { query } from "$lib/query.svelte";
  import { connecting } from "./connect.svelte";
  import Doctor from "./Doctor.svelte";
  import WorkTrees from "./WorkTrees.svelte";

  let { name, dir }: { name: string; dir: string } = $props();

  const list = query("worktree.list", () => ({ dir }));
  let checking = $state(false);
</script>

<div class="row">
  <h3 class="grow clip"><Text value={name} /></h3>
  <button onclick={() => (checking = true)}>Check the set-up</button>
  <button onclick={() => (connecting.target = { dir })}>Connect or disconnect</button>
</div>
<Loaded query={list}>
  {#snippet children({ worktrees })}<WorkTrees {worktrees} />{/snippet}
</Loaded>
{#if checking}<Doctor {dir} onclose={() => (checking = false)} />{/if}
