<script lang="ts">
  import { Page, Panel } from "$kit";
  import Export from "../export/Export.svelte";
  import History from "./History.svelte";
  import Sketch from "./Sketch.svelte";
</script>

<Page
  title="Names"
  note="Another sketches a name, its bearer assents or declines, and anyone may veto it."
>
  {#snippet actions()}<Sketch /><Export label="Export report" initial="html" />{/snippet}
  <Panel title="Every rename in the team" note="newest first"><History size={30} /></Panel>
</Page>
