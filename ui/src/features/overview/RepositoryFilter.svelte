<script lang="ts">
  import { harmless } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import { scope } from "$lib/scope.svelte";

  const list = query("repository.list", () => ({}));
  const repositories = $derived(list.data?.repositories ?? []);
</script>

{#if repositories.length > 1 || scope.repository}
  <label class="row">
    <span class="muted">Repository</span>
    <select bind:value={() => scope.repository ?? "", (id) => (scope.repository = id || undefined)}>
      <option value="">All {repositories.length}</option>
      {#each repositories as { id, name } (id)}<option value={id}>{harmless(name)}</option>{/each}
    </select>
  </label>
{/if}
