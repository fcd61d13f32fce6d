<!-- @component One event in full, over any screen. -->
<script lang="ts">
  import { Dialog, Loaded, Slots, Text } from "$kit";
  import { may } from "$lib/api";
  import { changes } from "$lib/changes.svelte";
  import { contributions } from "$lib/features";
  import { exactTime, harmless } from "$lib/format";
  import { inspector } from "$lib/inspector.svelte";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import Stored from "./Stored.svelte";
  import Subject from "./Subject.svelte";

  const READERS: Partial<Record<string, string>> = {
    shared: "The whole team",
    operator: "You and this peer",
  };

  const event = query("event", () => (inspector.seq ? { seq: inspector.seq } : null));

  const close = () => (inspector.seq = undefined);

  function travel(at: string) {
    moment.asOf = at;
    close();
  }

  function showDiff(seq: number) {
    close();
    changes.ofCommit(seq);
  }
</script>

<svelte:window onhashchange={close} />

{#if inspector.seq}
  <Dialog title="Event #{inspector.seq}" wide onclose={close}>
    <Loaded query={event}>
      {#snippet children(shown)}
        {const { kind, refs, body } = $derived(shown)}
        <p>
          <Subject who={shown.subject} />
          {shown.verb}{shown.verb && shown.text && ":"}
          <Text value={shown.text} />
        </p>
        <dl class="facts">
          <Stored value={body} />
          {#if shown.nameThen}
            <dt>Name then</dt>
            <dd><Text value={shown.nameThen} /></dd>
          {/if}
          <dt>Happened</dt>
          <dd>{exactTime(shown.at)}</dd>
          <dt>Recorded</dt>
          <dd>{exactTime(shown.recordedAt)}, by <Subject who={shown.actor} /></dd>
          <dt>Readable by</dt>
          <dd>{READERS[shown.privacyTier] ?? "This peer alone"}</dd>
          <dt>Kind</dt>
          <dd class="mono">{kind}</dd>
        </dl>
        <details>
          <summary>Raw JSON</summary>
          <pre dir="ltr">{harmless(JSON.stringify({ refs, body }, null, 2))}</pre>
        </details>
        <div class="row wrap">
          {#if kind === "deed.committed" && may("changes")}
            <button onclick={() => showDiff(shown.seq)}>See the diff</button>
          {/if}
          <button onclick={() => travel(shown.at)}>Show the cockpit at this moment</button>
          <Slots slots={contributions("eventActions")} props={{ event: shown }} />
        </div>
      {/snippet}
    </Loaded>
  </Dialog>
{/if}
