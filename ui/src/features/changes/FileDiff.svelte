<!-- @component One changed file. A diff that was left out or cut is read on request. -->
<script lang="ts">
  import { TaskStatus, Text } from "$kit";
  import type { Data, Request } from "$lib/api";
  import { harmless, number } from "$lib/format";
  import { task } from "$lib/task.svelte";
  import { linesOf } from "./diff";

  interface Props {
    file: Data<"changes">["files"][number];
    request: Request<"changes">;
    /** Which list of the answer it is in. One path may be in both. */
    list?: "files" | "uncommitted";
  }

  let { file, request, list = "files" }: Props = $props();

  const alone = task("changes");
  const { diff, cut, added, removed } = $derived(alone.data?.[list][0] ?? file);
  const lines = $derived(linesOf(diff ?? ""));
</script>

<details open>
  <summary>
    <span class="mono">
      {#if file.renamedFrom}<Text value={file.renamedFrom} /> →{/if}
      <strong><Text value={file.path} /></strong>
      {#if added}<span class="plus">+{number(added)}</span>{/if}
      {#if removed}<span class="minus">−{number(removed)}</span>{/if}
    </span>
  </summary>
  <div class="mono" dir="ltr">
    {#each lines as line, index (index)}
      <p data-line={line.kind} data-number={line.number}>{harmless(line.text)}</p>
    {/each}
  </div>
  {#if cut && alone.data}
    <p class="muted rest">The rest is too long to show here.</p>
  {:else if cut || diff === null}
    <div class="rest">
      <button aria-disabled={alone.busy} onclick={() => alone.run({ ...request, file: file.path })}>
        {cut ? "Show more of this file" : "Show this file"}
      </button>
      <TaskStatus task={alone} label="Reading Git" />
    </div>
  {/if}
</details>

<style>
  details {
    flex: none;
    overflow: clip;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
  }

  summary {
    padding: 6px 10px;
    background: var(--well);
    color: var(--text);
    outline-offset: -2px;
    overflow-wrap: anywhere;
  }

  [data-line] {
    position: relative;
    padding: 0 10px 0 56px;
    line-height: 1.65;
    overflow-wrap: anywhere;
    tab-size: 4;
    white-space: pre-wrap;
  }

  /* Not part of the text, so that copied lines come without it. */
  [data-line]::before {
    position: absolute;
    left: 0;
    width: 46px;
    color: var(--muted);
    content: attr(data-number);
    text-align: right;
  }

  [data-line="added"] {
    background: color-mix(in srgb, var(--good) 12%, transparent);
  }

  [data-line="removed"] {
    background: color-mix(in srgb, var(--bad) 12%, transparent);
  }

  [data-line="note"] {
    color: var(--muted);
  }

  .plus {
    color: var(--good);
  }

  .minus {
    color: var(--bad);
  }

  .rest {
    padding: 8px 10px;
  }
</style>
