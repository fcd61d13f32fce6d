<script lang="ts">
  import { Icon, Panel, Seq, TaskStatus } from "$kit";
  import { may } from "$lib/api";
  import { copy } from "$lib/desktop";
  import { count } from "$lib/format";
  import { task } from "$lib/task.svelte";
  import { verification } from "./verification";

  const rebuild = task("rebuild");
  let against = $state("");

  function verify(event: SubmitEvent) {
    event.preventDefault();
    void verification.run({ against: against.trim() || undefined });
  }
</script>

<Panel title="Proof" note="that no event was edited, removed or reordered">
  {#snippet actions()}
    {#if may("rebuild")}
      <button
        class="quiet"
        title="Drop every view and derive it again from the trail"
        aria-disabled={rebuild.busy}
        onclick={() => rebuild.run({})}
      >
        Rebuild views
      </button>
    {/if}
  {/snippet}
  <form class="row" onsubmit={verify}>
    <input
      class="grow"
      aria-label="A head kept elsewhere"
      placeholder="Optional: a head kept elsewhere, as SEQ:HASH"
      bind:value={against}
    />
    <button class="primary" aria-disabled={verification.busy}>Verify</button>
  </form>
  <TaskStatus task={verification} label="Verifying" />
  {#if verification.error?.seq}
    <p>The first bad event is <Seq seq={verification.error.seq} />.</p>
  {/if}
  {#if verification.data}
    {const { events, witness } = $derived(verification.data)}
    <div class="row" role="status">
      <p class="grow">
        <strong><Icon name="check" /> The chain holds over {count(events, "event")}.</strong>
        <span class="muted">
          Only a head kept elsewhere can reveal a cut tail or a full rewrite.
        </span>
      </p>
      <button title={witness} onclick={() => copy(witness)}>Copy the head</button>
    </div>
  {/if}
  <TaskStatus task={rebuild} label="Rebuilding" />
  {#if rebuild.data}
    <p role="status">The views were rebuilt from {count(rebuild.data.events, "event")}.</p>
  {/if}
</Panel>
