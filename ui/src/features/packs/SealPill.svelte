<script lang="ts">
  import { Pill } from "$kit";
  import type { Pack } from "./packs";

  let { pack }: { pack: Pack } = $props();

  const FAULTS = {
    "report-missing": "Its report is missing",
    broken: "Seal broken",
    "foreign-report": "Another pack's report",
    edited: "Edited after ratification",
    failed: "Failed ratification",
  };
</script>

{#if pack.seal === "ratified"}
  <Pill tone="good" icon="check">Ratified</Pill>
{:else if pack.seal === "unratified"}
  <Pill tone="unsure" icon="dashed">Unratified</Pill>
{:else}
  <Pill tone="bad" icon="alert">{FAULTS[pack.seal]}</Pill>
{/if}
{#if pack.origin === "home" && !pack.promoted}
  <Pill tone="warn" icon="clock">Not used until promoted</Pill>
{/if}
