<script lang="ts">
  import { Field, FormDialog, PeerInput, Replaces, Text } from "$kit";
  import type { Data } from "$lib/api";
  import { harmless } from "$lib/format";
  import { task } from "$lib/task.svelte";
  import { folderName } from "./connect.svelte";

  let { tree }: { tree: Data<"worktree.list">["worktrees"][number] } = $props();

  const adopting = task("worktree.adopt");
  let peer = $state<string>();
</script>

<button
  class="quiet"
  aria-label="Adopt a peer in {harmless(folderName(tree.path))}"
  onclick={() => (peer = "")}
>
  Adopt a peer
</button>
{#if peer !== undefined}
  <FormDialog
    title="Adopt a peer that is not running"
    submit="Adopt"
    task={adopting}
    onsubmit={() => adopting.run({ peer: peer ?? "", dir: tree.path })}
    onclose={() => (peer = undefined)}
  >
    <p class="muted">
      The next run in <Text value={tree.path} /> continues as this peer, with its whole record.
    </p>
    <Field label="Peer" hint="Its handle or name."><PeerInput bind:value={peer} /></Field>
    {#if tree.peer}
      <Replaces>
        <Text value={tree.peer.name} /> is this work tree's peer now, and would keep its record.
      </Replaces>
    {/if}
  </FormDialog>
{/if}
