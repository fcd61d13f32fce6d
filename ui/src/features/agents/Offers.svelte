<!-- @component Offers Connect for one repository at a time, until that is done or declined. -->
<script lang="ts">
  import { query } from "$lib/query.svelte";
  import { Setting } from "$lib/setting.svelte";
  import { folders } from "./connect.svelte";
  import Offer from "./Offer.svelte";

  /** Remembered, so that a busy team's every event does not run Git again. */
  const settled = new Setting<string>("connect-offered", "");
  const known = query("repository.list", () => ({}));
  const folder = $derived(
    known.data && folders(known.data).find(({ path }) => !settled.value.split("\n").includes(path)),
  );

  function settle() {
    if (folder) settled.value += `${folder.path}\n`;
  }
</script>

{#key folder?.path}
  {#if folder}<Offer name={folder.name} dir={folder.path} onsettle={settle} />{/if}
{/key}
