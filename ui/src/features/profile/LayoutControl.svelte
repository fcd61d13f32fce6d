<!-- @component Journals the profile as the window opens, follows the recorded one, and offers the default layout. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { Seq } from "$kit";
  import { may } from "$lib/api";
  import { arrangement } from "$lib/arrangement.svelte";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { opening } from "./opening.svelte";
  import { layoutName } from "./profile";

  const RETRY_MS = 5000;

  const followed = query("profile.replay", () => ({ asOf: moment.asOf }));
  const config = query("config.show", () => (may("config.show") ? {} : null));
  const operator = $derived(config.data?.operator);
  const isRearranged = $derived(
    followed.data?.layout.some(({ because, collapsed }) => because || collapsed) ||
      Object.keys(followed.data?.peerLayouts ?? {}).length > 0,
  );

  let standard = $state(false);

  // For another operator the window opens anew.
  $effect(() => {
    if (operator || !may("config.show")) untrack(() => opening.begin());
  });

  // The trail was locked or full.
  $effect(() => {
    if (opening.error?.code !== "unavailable") return;
    const timer = setTimeout(() => opening.begin(), RETRY_MS);
    return () => clearTimeout(timer);
  });

  $effect(() => {
    const profile = followed.data;
    arrangement.layout = (standard ? profile?.standard : profile?.layout) ?? [];
    arrangement.peerLayouts = (standard ? undefined : profile?.peerLayouts) ?? {};
  });
</script>

<div data-layout={opening.isSettled || config.error ? "settled" : "opening"}>
  {#if followed.data?.recorded}
    <p class="muted">{layoutName(followed.data.cohort)} <Seq seq={followed.data.recorded.seq} /></p>
  {/if}
  {#if isRearranged}
    <label class="row" title="Sets aside the layout that your profile chose">
      <input type="checkbox" bind:checked={standard} /> Use the default
    </label>
  {/if}
</div>

<style>
  input {
    margin: 0;
  }
</style>
