<!-- @component Exports one peer's record, or without a peer the team's. -->
<script lang="ts">
  import { may, type Data } from "$lib/api";
  import type { Card } from "$lib/features";
  import ExportDialog from "./ExportDialog.svelte";

  interface Props {
    peer?: Card;
    label?: string;
    initial?: Data<"export">["format"];
  }

  let { peer, label = "Export record", initial = "bundle" }: Props = $props();

  let format = $state<Props["initial"]>();
</script>

{#if may("export")}<button onclick={() => (format = initial)}>{label}</button>{/if}
{#if format}<ExportDialog {peer} bind:format onclose={() => (format = undefined)} />{/if}
