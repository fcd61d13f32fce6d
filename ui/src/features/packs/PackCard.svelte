<script lang="ts">
  import { Pill, Text } from "$kit";
  import { may } from "$lib/api";
  import { harmless } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { act } from "$lib/task.svelte";
  import Axes from "./Axes.svelte";
  import type { Pack } from "./packs";
  import Promote from "./Promote.svelte";
  import Provenance from "./Provenance.svelte";
  import SealPill from "./SealPill.svelte";

  let { pack, isDefault, folder }: { pack: Pack; isDefault: boolean; folder?: string } = $props();

  const ORIGINS = { folder: "In the drafts folder", home: "In the home", "built-in": "Built in" };

  const isDraft = $derived(pack.origin !== "built-in" && !pack.promoted);
  const ratify = () => act("pack.ratify", { id: pack.id, packs: folder }, "Ratified");
  const makeDefault = () => act("config.set", { key: "packs.default", value: pack.id });
</script>

<article class="surface stack" aria-label={harmless(pack.id)}>
  <header class="row wrap">
    <h2 class="mono clip"><Text value={pack.id} clip /></h2>
    <SealPill {pack} />
    {#if pack.promoted}<Pill tone="good">Promoted</Pill>{/if}
    {#if isDefault}<Pill tone="info">Default</Pill>{/if}
    <span class="grow"></span>
    {#if moment.live && may("pack.ratify") && pack.axes.length > 0}
      {#if isDraft && pack.ratified}
        <Promote {pack} {folder} />
      {:else if pack.origin === "folder" && !pack.ratified}
        <button onclick={ratify}>Ratify</button>
      {:else if pack.ratified && !isDefault}
        <button onclick={makeDefault}>Make default</button>
      {/if}
    {/if}
  </header>
  <p class="clamp"><Text value={pack.description} /></p>
  {#if pack.axes.length > 0}<Axes axes={pack.axes} />{/if}
  <p class="muted small">
    {ORIGINS[pack.origin]} · version <Text value={pack.version} /> · threshold {pack.threshold} ·
    <span class="mono" title={pack.digest}>{pack.digest.slice(0, 12)}</span>
  </p>
  <Provenance {pack} />
</article>

<style>
  article {
    padding: 14px 16px;
  }
</style>
