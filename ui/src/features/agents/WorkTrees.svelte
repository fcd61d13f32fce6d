<!-- @component A repository's work trees, with their peers and connections. -->
<script lang="ts">
  import { PeerLink, Text } from "$kit";
  import type { Data } from "$lib/api";
  import { harmless } from "$lib/format";
  import StatePill from "../peers/StatePill.svelte";
  import Adopt from "./Adopt.svelte";
  import { folderName, HARNESSES } from "./connect.svelte";

  let { worktrees }: Data<"worktree.list"> = $props();
</script>

<div class="trees">
  <table>
    <thead>
      <tr>
        <th>Work tree</th>
        <th>Branch</th>
        <th>Connected</th>
        <th>Peer</th>
        <th><span class="visually-hidden">Actions</span></th>
      </tr>
    </thead>
    <tbody>
      {#each worktrees as tree (tree.path)}
        <tr>
          <td class="mono clip" title={harmless(tree.path)}>
            <Text value={folderName(tree.path)} />
          </td>
          <td class="mono muted clip"><Text value={tree.branch ?? "none"} /></td>
          <td class={{ muted: tree.connected.length === 0 }}>
            {tree.connected.map((harness) => HARNESSES[harness]).join(", ") || "Not yet"}
          </td>
          <td>
            {#if tree.peer && tree.state}
              <div class="row">
                <span class="clip"><PeerLink peer={tree.peer} /></span>
                <StatePill peer={{ state: tree.state }} />
              </div>
            {:else}
              <span class="muted">Gets one at its first run</span>
            {/if}
          </td>
          <td><Adopt {tree} /></td>
        </tr>
      {:else}
        <tr><td class="muted" colspan="5">It has no work tree for an agent to run in.</td></tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .trees {
    max-height: 320px;
    overflow-y: auto;
  }

  table {
    table-layout: fixed;
  }

  th:nth-child(4) {
    width: 28%;
  }

  th:last-child {
    width: 112px;
  }
</style>
