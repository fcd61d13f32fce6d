<!-- @component A field for a peer's handle or name, which suggests peers as one types. -->
<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";
  import { fullName, harmless } from "$lib/format";
  import { query } from "$lib/query.svelte";

  let { value = $bindable(), ...rest }: HTMLInputAttributes & { value: string } = $props();

  const id = $props.id();
  const found = query("roster", () => ({ query: value.trim() || undefined, limit: 8 }));
</script>

<input required list={id} autocomplete="off" {...rest} bind:value />
<datalist {id}>
  {#each found.data?.peers ?? [] as peer (peer.id)}
    <option value={peer.handles[0]}>@{harmless(`${peer.handles[0]} · ${fullName(peer)}`)}</option>
  {/each}
</datalist>
