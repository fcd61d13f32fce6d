<!-- @component What an erasure will take. -->
<script lang="ts">
  import { Pill, Text } from "$kit";
  import { count } from "$lib/format";
  import type { Report } from "./erasing.svelte";

  let { report }: { report: Report } = $props();
</script>

<p>This erases the text of <strong>{count(report.bodies, "event")}</strong>.</p>
<ul class="rows surface" aria-label="What goes">
  {#each report.subjects as { id, labels, linked, awake } (id)}
    <li class="row">
      <p class="grow">
        {#each labels as label, index (index)}{index ? " · " : ""}<Text value={label} />{/each}
      </p>
      {#if linked}<Pill tone="info">Linked</Pill>{/if}
      {#if awake}<Pill tone="warn">Its run ends first</Pill>{/if}
    </li>
  {/each}
  {#each report.events as { seq, subject, verb, text } (seq)}
    <li class="clamp">
      <span class="mono muted">#{seq}</span>
      <Text value={subject.name} />
      {verb}{verb && text && ":"}
      <Text value={text} />
    </li>
  {/each}
  {#each report.copies as copy (copy)}
    <li class="muted">Also from the copy in <code><Text value={copy} /></code></li>
  {/each}
</ul>

<style>
  ul {
    padding: 1px 14px;
  }
</style>
