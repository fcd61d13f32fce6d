<!-- @component A pack's gates, history and boundaries. -->
<script lang="ts">
  import { Pill, Seq, Text, Time } from "$kit";
  import { count, sentence } from "$lib/format";
  import type { Pack } from "./packs";

  let { pack }: { pack: Pack } = $props();

  const passed = $derived(pack.gates.filter((gate) => gate.passed).length);
  const unenforced = $derived(pack.boundaries.filter((boundary) => !boundary.enforced));
</script>

{#if unenforced.length > 0}
  <p class="small">
    <Pill tone="unsure" icon="dashed">Declared, not enforced</Pill>
    <span class="mono"><Text value={unenforced.map(({ id }) => id).join(", ")} /></span>
  </p>
{/if}
<details>
  <summary>
    {pack.gates.length > 0
      ? `${passed} of ${count(pack.gates.length, "gate")} passed`
      : "No report"}
    {#if pack.history.length > 0}· {count(pack.history.length, "entry", "entries")} in its history{/if}
  </summary>
  <ul class="rows">
    {#each pack.gates as gate, index (index)}
      <li class="row">
        <Pill tone={gate.passed ? "good" : "bad"}>{gate.passed ? "Passed" : "Failed"}</Pill>
        <span class="grow"><Text value={sentence(gate.name)} /></span>
        <span class="mono muted"><Text value={gate.measurement} /></span>
      </li>
    {/each}
    {#each pack.history as entry (entry.seq)}
      <li class="row">
        <Pill tone={entry.act === "rejected" ? "bad" : "info"}>{sentence(entry.act)}</Pill>
        <Time at={entry.at} form="dayAndTime" />
        <span class="grow mono muted">{entry.digest.slice(0, 12)}</span>
        <Seq seq={entry.seq} />
      </li>
    {/each}
  </ul>
</details>
