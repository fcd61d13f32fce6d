<script lang="ts">
  import { Field, FormDialog, Text } from "$kit";
  import type { Request } from "$lib/api";
  import type { ReviewItem } from "$lib/features";
  import { task } from "$lib/task.svelte";

  let { item }: { item: ReviewItem } = $props();

  const resolving = task("review.resolve");
  let open = $state(false);
  let verdict = $state<Request<"review.resolve">["verdict"]>("noted");
  let reason = $state("");
</script>

<button onclick={() => (open = true)}>Resolve</button>
{#if open}
  <FormDialog
    title="Resolve this item"
    submit="Resolve"
    task={resolving}
    onsubmit={() => resolving.run({ id: item.id, verdict, reason })}
    onclose={() => (open = false)}
  >
    <blockquote><Text value={item.text} /></blockquote>
    {#if item.kind === "name"}
      <p class="muted">
        This takes it off the queue. The peer can still accept or decline the name.
      </p>
    {/if}
    <Field label="Verdict">
      <select bind:value={verdict}>
        <option value="noted">Noted: it needs nothing more</option>
        {#if item.kind === "loss" || item.kind === "unclassified"}
          <option value="growth">Growth: show it on the timeline</option>
        {/if}
        <option value="dismissed">Dismissed: it is mistaken</option>
      </select>
    </Field>
    <Field label="Reason" hint="Optional"><textarea rows="2" bind:value={reason}></textarea></Field>
  </FormDialog>
{/if}
