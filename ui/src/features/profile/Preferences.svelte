<script lang="ts">
  import { Field, FormDialog, PeerInput, Replaces, Seq, Text } from "$kit";
  import type { Request } from "$lib/api";
  import { query } from "$lib/query.svelte";
  import { act, task } from "$lib/task.svelte";
  import { partsOf, SCREENS, type Catalogue, type ProfileView } from "./profile";

  type Scope = keyof typeof SCREENS | "team" | "one-peer";

  let { profile, catalogue }: { profile: ProfileView; catalogue: Catalogue } = $props();

  const saving = task("profile.set");

  let adding = $state(false);
  let scope = $state<Scope>("peer");
  let peer = $state("");
  let value = $state<Request<"profile.set">["value"]>("first");

  const screen = $derived(scope === "team" ? null : scope === "one-peer" ? "peer" : scope);
  const titles = $derived(titlesOn(screen));
  let picked = $state("");
  const key = $derived(titles.has(picked) ? picked : ([...titles.keys()][0] ?? ""));

  const named = query("peer.show", () => (scope === "one-peer" && peer ? { peer } : null));
  const stated = $derived(
    profile.preferences.find(
      (own) =>
        own.key === key &&
        (own.screen ?? null) === screen &&
        (scope === "one-peer" ? own.peer && own.peer === named.data?.id : !own.peer),
    ),
  );

  function titlesOn(only: string | null | undefined) {
    const screens = only ? [only] : Object.keys(SCREENS).toReversed();
    const parts = screens.flatMap((screen) => partsOf(screen, catalogue.nodes));
    return new Map(parts.map(({ key, title }) => [key, title]));
  }
</script>

<div class="row">
  <h3 class="grow">Preferences</h3>
  <button onclick={() => (adding = true)}>Add a preference</button>
</div>
<ul class="rows" aria-label="Preferences">
  {#each profile.preferences as { key, value, screen, peer, seq } (seq)}
    {const who = $derived(profile.peers.find(({ id }) => id === peer))}
    <li class="row">
      <p class="grow">
        {titlesOn(screen).get(key) ?? key}: {value}
        <span class="muted">
          · {#if who}<Text value={who.name} />'s page{:else}{screen
              ? SCREENS[screen]
              : "Everywhere"}{/if}
        </span>
      </p>
      <Seq {seq} />
      <button class="quiet" onclick={() => act("profile.clear", { key, screen, peer })}>
        Clear
      </button>
    </li>
  {:else}
    <li class="muted">None. A preference moves, expands or collapses one part of the window.</li>
  {/each}
</ul>

{#if adding}
  <FormDialog
    title="Add a preference"
    submit="Save"
    task={saving}
    onsubmit={() => saving.run({ key, value, screen, peer: scope === "one-peer" ? peer : null })}
    onclose={() => (adding = false)}
  >
    <Field label="Where" hint="The narrowest preference wins.">
      <select bind:value={scope}>
        <option value="team">Everywhere</option>
        {#each Object.entries(SCREENS) as [id, name] (id)}<option value={id}>{name}</option>{/each}
        <option value="one-peer">One peer's page</option>
      </select>
    </Field>
    {#if scope === "one-peer"}<Field label="Peer"><PeerInput bind:value={peer} /></Field>{/if}
    <Field label="Part">
      <select bind:value={() => key, (id) => (picked = id)}>
        {#each titles as [id, title] (id)}<option value={id}>{title}</option>{/each}
      </select>
    </Field>
    <Field label="Place">
      <select bind:value>
        <option value="first">First</option>
        <option value="last">Last</option>
        <option value="expanded">Expanded</option>
        <option value="collapsed">Collapsed</option>
      </select>
    </Field>
    {#if stated && stated.value !== value}
      <Replaces>This part has a preference here already: {stated.value}.</Replaces>
    {/if}
  </FormDialog>
{/if}
