<!-- @component Two packs on one recorded wake: the given one, or else one that the user picks. -->
<script lang="ts">
  import { Empty, Field, Loaded, Panel, Text } from "$kit";
  import { harmless } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import { href } from "$lib/router.svelte";
  import type { Pack } from "./packs";
  import Verdict from "./Verdict.svelte";

  interface Props {
    packs: Pack[];
    /** The id of the pack to start from. */
    from: string;
    wake?: number;
    folder?: string;
  }

  let { packs, from, wake, folder }: Props = $props();

  let chosen = $state<(string | undefined)[]>([]);
  let picked = $state<number | null>(null);

  const ids = $derived(packs.filter((pack) => pack.axes.length > 0).map((pack) => pack.id));
  const known = (id?: string) => ids.find((candidate) => candidate === id);
  const first = $derived(known(chosen[0]) ?? known(from) ?? ids[0] ?? from);
  const second = $derived(known(chosen[1]) ?? ids.findLast((id) => id !== first) ?? first);
  const comparison = query("pack.compare", () => ({
    first,
    second,
    wake: wake ?? picked,
    packs: folder,
  }));
</script>

<Panel title="Compare two packs" note="on one run">
  {#if wake === undefined}
    <Field label="Run number">
      <input
        type="number"
        min="1"
        placeholder="The latest with work to measure"
        bind:value={picked}
      />
    </Field>
  {/if}
  {#if comparison.error?.code === "not_found" && !wake && !picked}
    <Empty title="No run to compare on yet">{comparison.error.hint}</Empty>
  {:else}
    <Loaded query={comparison}>
      {#snippet children({ wake: seq, peer, trials })}
        {#if wake === undefined}
          <a class="link" href={href("wakes", seq)}>Run #{seq} of <Text value={peer.name} /></a>
        {/if}
        {#each trials as trial, index (index)}
          <div
            class="stack"
            role="group"
            aria-label={index ? "By the second pack" : "By the first pack"}
          >
            <select
              class="mono"
              aria-label={index ? "Second pack" : "First pack"}
              bind:value={() => (index ? second : first), (id) => (chosen[index] = id)}
            >
              {#each ids as id (id)}<option value={id}>{harmless(id)}</option>{/each}
            </select>
            <Verdict result={trial} />
          </div>
        {/each}
      {/snippet}
    </Loaded>
  {/if}
</Panel>

<style>
  [role="group"] {
    margin-top: 8px;
  }
</style>
