<!-- @component One event in a line, read by its number. -->
<script lang="ts">
  import { Seq, Text, Time } from "$kit";
  import { query } from "$lib/query.svelte";

  let { seq }: { seq: number } = $props();

  const event = query("event", () => ({ seq }));
</script>

<li class="row">
  <p class="grow clamp">
    {#if event.data}
      {const { subject, verb, text } = $derived(event.data)}
      <strong><Text value={subject.name} /></strong>
      {verb}{text && ":"}
      <Text value={text} />
    {:else if event.error}
      <span class="muted"><Text value={event.error.message} ours /></span>
    {/if}
  </p>
  {#if event.data}<span class="muted small"><Time at={event.data.at} /></span>{/if}
  <Seq {seq} />
</li>
