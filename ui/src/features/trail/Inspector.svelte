<!-- @component One event in full, over any screen. -->
<script lang="ts">
  import { Dialog, Loaded, Slots, Text } from "$kit";
  import { contributions } from "$lib/features";
  import { exactTime, harmless, sentence } from "$lib/format";
  import { inspector } from "$lib/inspector.svelte";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import Subject from "./Subject.svelte";

  const event = query("event", () => (inspector.seq ? { seq: inspector.seq } : null));

  const close = () => (inspector.seq = undefined);

  function travel(at: string) {
    moment.asOf = at;
    close();
  }

  /** Text keeps its line breaks, and anything else is shown as JSON. */
  function fields(value: unknown): [string, string][] {
    const entries = value && typeof value === "object" ? Object.entries(value) : [["body", value]];
    return entries
      .filter(([, field]) => field !== null && field !== "")
      .map(([name, field]) => [
        String(name),
        typeof field === "string" ? field : JSON.stringify(field),
      ]);
  }
</script>

<svelte:window onhashchange={close} />

{#if inspector.seq}
  <Dialog title="Event #{inspector.seq}" wide onclose={close}>
    <Loaded query={event}>
      {#snippet children(shown)}
        <p>
          <Subject who={shown.subject} />
          {shown.verb}{shown.text && ":"}
          <Text value={shown.text} />
        </p>
        <dl class="facts">
          <dt>Kind</dt>
          <dd class="mono">{shown.kind}</dd>
          {#if shown.nameThen}
            <dt>Name then</dt>
            <dd><Text value={shown.nameThen} /></dd>
          {/if}
          <dt>Happened</dt>
          <dd>{exactTime(shown.at)}</dd>
          <dt>Recorded</dt>
          <dd>{exactTime(shown.recordedAt)}, by <Subject who={shown.actor} /></dd>
          <dt>Tier</dt>
          <dd>{sentence(shown.privacyTier)}</dd>
          {#each [...fields(shown.body), ...fields(shown.refs)] as [name, value], index (index)}
            <dt class="mono">{harmless(name)}</dt>
            <dd class="mono stored"><Text {value} /></dd>
          {/each}
        </dl>
        <div class="row">
          <button onclick={() => travel(shown.at)}>Show the cockpit at this moment</button>
          <Slots slots={contributions("eventActions")} props={{ event: shown }} />
        </div>
      {/snippet}
    </Loaded>
  </Dialog>
{/if}

<style>
  .stored {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
