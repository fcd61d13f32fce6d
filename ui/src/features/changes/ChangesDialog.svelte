<!-- @component A branch beside its base, or one commit, as a diff. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { Dialog, Icon, PeerLink, Seq, TaskStatus, Text, Time } from "$kit";
  import type { Request } from "$lib/api";
  import { count } from "$lib/format";
  import { task } from "$lib/task.svelte";
  import FileDiff from "./FileDiff.svelte";

  let { request, onclose }: { request: Request<"changes">; onclose: () => void } = $props();

  // It is read once, so that the lines stay where they are while the agent goes on working.
  const reading = task("changes");
  void reading.run(untrack(() => request));
</script>

<Dialog title={request.commit ? "Commit" : "Changes"} widest {onclose}>
  <TaskStatus task={reading} label="Reading Git" />
  {#if reading.data}
    {const { peer, branch, commit, files, filesOmitted } = $derived(reading.data)}
    {const { uncommitted, uncommittedOmitted } = $derived(reading.data)}
    {#if branch}
      <p>
        <PeerLink {peer} />: <code><Text value={branch.name} /></code>
        {#if branch.ahead > 0}
          is {count(branch.ahead, "commit")} ahead of <code><Text value={branch.base} /></code>,
          with changes in {count(files.length + filesOmitted, "file")}.
        {:else}
          has no unmerged commits.
        {/if}
      </p>
      {#if uncommitted.length > 0}
        <h3 class="uncommitted">
          <Icon name="alert" /> Not committed: {count(
            uncommitted.length + uncommittedOmitted,
            "file",
          )}
        </h3>
        {#each uncommitted as file, index (index)}
          <FileDiff {file} {request} list="uncommitted" />
        {/each}
        {#if uncommittedOmitted > 0}
          <p class="muted">And {count(uncommittedOmitted, "more file")}.</p>
        {/if}
        {#if files.length > 0}<h3>Committed</h3>{/if}
      {/if}
    {:else if commit}
      <blockquote><Text value={commit.message} /></blockquote>
      <p class="muted">
        <code title={commit.id}>{commit.id.slice(0, 7)}</code>
        by <PeerLink {peer} />, <Time at={commit.at} />
        {#if request.commit}<Seq seq={request.commit} />{/if}
      </p>
    {/if}
    {#if commit?.unreadable}
      <p class="muted">There is no diff: {commit.unreadable}. It changed these files.</p>
      <ul class="mono">
        {#each files as { path }, index (index)}<li><Text value={path} /></li>{/each}
      </ul>
    {:else}
      {#each files as file, index (index)}<FileDiff {file} {request} />{/each}
    {/if}
    {#if filesOmitted > 0}<p class="muted">And {count(filesOmitted, "more file")}.</p>{/if}
  {/if}
</Dialog>

<style>
  blockquote {
    white-space: pre-wrap;
  }

  .uncommitted {
    color: var(--warn);
  }
</style>
