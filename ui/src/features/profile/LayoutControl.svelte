<!-- @component Journals the profile as the window opens, follows the recorded one, and offers the standard layout. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { Seq } from "$kit";
  import { arrangement } from "$lib/arrangement.svelte";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { task } from "$lib/task.svelte";

  const RETRY_MS = 5000;

  const opening = task("profile.open");
  const followed = query("profile.replay", () => ({ asOf: moment.asOf }));
  const config = query("config.show", () => ({}));
  const operator = $derived(config.data?.operator);

  let standard = $state(false);

  // For another operator the window opens anew.
  $effect(() => {
    if (operator) untrack(() => opening.run({}));
  });

  // The trail was locked or full.
  $effect(() => {
    if (opening.error?.code !== "unavailable") return;
    const timer = setTimeout(() => opening.run({}), RETRY_MS);
    return () => clearTimeout(timer);
  });

  $effect(() => {
    const profile = followed.data;
    arrangement.layout = (standard ? profile?.standard : profile?.layout) ?? [];
    arrangement.peerLayouts = (standard ? undefined : profile?.peerLayouts) ?? {};
  });
</script>

<div data-layout={opening.data || opening.error || config.error ? "settled" : "opening"}>
  <label class="row" title="Sets aside the layout that your profile chose">
    <input type="checkbox" bind:checked={standard} /> Standard layout
  </label>
  {#if followed.data?.recorded}
    <p class="muted">
      Your profile: {followed.data.cohort}
      <Seq seq={followed.data.recorded.seq} />
    </p>
  {/if}
</div>

<style>
  input {
    margin: 0;
  }
</style>
