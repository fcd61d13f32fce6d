<script lang="ts">
  import { TaskStatus, Text } from "$kit";
  import { harmless } from "$lib/format";
  import { query, refresh } from "$lib/query.svelte";
  import { task } from "$lib/task.svelte";
  import { shortHash, tokens, type Persona } from "./persona";

  let { persona, onwake }: { persona: Persona; onwake: () => void } = $props();

  const waking = task("persona.wake");
  const list = query("pack.list", () => ({}));
  let identity = $state<string>();

  const head = $derived(persona.currentHead);

  async function wake(head: string) {
    onwake();
    const woken = await waking.run({ dir: persona.dir, head, identity });
    if (woken) tokens.set(woken.wake, woken.token);
  }
</script>

<!-- The brain is edited and committed elsewhere. -->
<svelte:window onfocus={refresh} />

{#if head}
  <p class="muted small">
    It wakes from <span class="mono" title={head}>{shortHash(head)}</span>.
    {#if head !== persona.head}
      HEAD has moved since it was at <span class="mono">{shortHash(persona.head)}</span>.
    {/if}
  </p>
  <div class="row">
    <select
      class="grow"
      aria-label="Identity pack"
      bind:value={() => identity ?? list.data?.default, (id) => (identity = id)}
    >
      {#each list.data?.packs ?? [] as { id } (id)}<option value={id}>{harmless(id)}</option>{/each}
    </select>
    <button class="primary" disabled={waking.busy} onclick={() => wake(head)}>Wake</button>
  </div>
  {#if waking.error}<TaskStatus task={waking} />{/if}
{:else}
  <p class="small">
    Its repository is not at <Text value={persona.dir} />. If it has moved, wake it once with
    <code>wakeline persona wake</code>.
  </p>
{/if}
