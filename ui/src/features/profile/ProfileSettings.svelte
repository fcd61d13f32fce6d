<!-- @component Why the window is laid out as it is, and the ways to change that. -->
<script lang="ts">
  import { FormDialog, Loaded, Panel, Seq, Text } from "$kit";
  import { may } from "$lib/api";
  import { chooseSavePath } from "$lib/desktop";
  import { sentence } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import { act, task } from "$lib/task.svelte";
  import Conformance from "./Conformance.svelte";
  import Flags from "./Flags.svelte";
  import Preferences from "./Preferences.svelte";
  import { layoutName, partsOf, SCREENS } from "./profile";

  const profile = query("profile.show", () => ({}));
  const catalogue = query("profile.catalogue", () => ({}));
  const resetting = task("profile.reset");

  let confirming = $state(false);

  async function save() {
    const file = await chooseSavePath("Save your profile", "profile.json");
    if (file) await act("profile.export", { file, force: true }, "Your profile was saved");
  }
</script>

<Panel title="Your layout" note="from what you do and state; no clicks are tracked">
  {#snippet actions()}
    {#if may("profile.export")}<button onclick={save}>Export profile</button>{/if}
    <button onclick={() => (confirming = true)}>Reset profile</button>
  {/snippet}
  <Loaded query={profile}>
    {#snippet children(shown)}
      {const { operator, cohort, cohortFlags, catalogueVersion, recorded } = $derived(shown)}
      <p>
        <strong title="Catalogue {catalogueVersion}">{layoutName(cohort)}</strong> for
        <Text value={operator} />{cohortFlags.length > 0
          ? `, because of: ${cohortFlags.map(sentence).join(", ")}`
          : ""}.
        {#if recorded}The window follows the profile recorded in <Seq seq={recorded.seq} />.{/if}
      </p>
      {#if shown.pending}
        <p class="row">
          <span class="grow muted">
            What you do has changed since, and would give you another layout.
          </span>
          <button onclick={() => act("profile.open", {})}>Apply now</button>
        </p>
      {/if}
      <dl class="facts">
        {#each Object.entries(SCREENS) as [screen, name] (screen)}
          {const changed = $derived(partsOf(screen, shown.layout).filter((node) => node.because))}
          {#if changed.length > 0}
            <dt>{name}</dt>
            <dd>
              {#each changed as { id, title, because } (id)}
                <p>{title} <span class="muted">{because}</span></p>
              {/each}
            </dd>
          {/if}
        {/each}
      </dl>
      {#if catalogue.data}
        <Flags profile={shown} catalogue={catalogue.data} />
        <Preferences profile={shown} catalogue={catalogue.data} />
      {/if}
      <Conformance />
    {/snippet}
  </Loaded>
</Panel>

{#if confirming}
  <FormDialog
    title="Reset your profile"
    submit="Reset"
    danger
    task={resetting}
    onsubmit={() => resetting.run({})}
    onclose={() => (confirming = false)}
  >
    <p>
      Your preferences and declared flags are cleared, and what you have done so far no longer earns
      a flag. The window goes back to the default layout.
    </p>
  </FormDialog>
{/if}
