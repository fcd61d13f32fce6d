<script lang="ts">
  import { Panel } from "$kit";
  import type { Card } from "$lib/features";
  import { KINDS, type RecordKind } from "./kinds";
  import RecordList from "./RecordList.svelte";
  import Rituals from "./Rituals.svelte";

  let { peer }: { peer: Card } = $props();

  let kind = $state<RecordKind>("deed");
</script>

<Panel title="On its record" note={kind === "ritual" ? "of the whole team" : "newest first"}>
  {#snippet actions()}
    <select aria-label="Kind of record" bind:value={kind}>
      {#each Object.entries(KINDS) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
  {/snippet}
  {#if kind === "ritual"}
    <Rituals {peer} />
  {:else}
    {#key kind}<RecordList {peer} filter={{ kind }} size={6} />{/key}
  {/if}
</Panel>
