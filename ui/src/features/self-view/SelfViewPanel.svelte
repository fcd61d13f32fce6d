<script lang="ts">
  import { Loaded, Panel, Slots } from "$kit";
  import { copy } from "$lib/desktop";
  import { contributions, type Card } from "$lib/features";
  import { count } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import BootText from "./BootText.svelte";

  let { peer }: { peer: Card } = $props();

  /** Undefined until the slider moves, so that the view starts at the peer's own default. */
  let chosen = $state<number>();
  const view = query("self", () => ({ peer: peer.id, budget: chosen, asOf: moment.asOf }));
</script>

<Panel title="Self-view" note="what this peer reads when it boots">
  <Loaded query={view}>
    {#snippet children({ text, budget })}
      <BootText {text} />
      <div class="row muted">
        <label for="budget">Budget</label>
        <input
          id="budget"
          class="grow"
          type="range"
          min="100"
          max="4000"
          step="100"
          bind:value={() => chosen ?? budget, (tokens) => (chosen = tokens)}
        />
        <output class="mono number" for="budget">{count(chosen ?? budget, "token")}</output>
      </div>
      <div class="row wrap">
        <button class="primary" onclick={() => copy(text)}>Copy boot text</button>
        <Slots slots={contributions("selfViewActions")} props={{ peer }} />
      </div>
    {/snippet}
  </Loaded>
</Panel>

<style>
  output {
    min-width: 12ch;
  }

  .wrap {
    gap: 6px;
  }
</style>
