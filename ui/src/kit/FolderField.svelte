<!-- @component A folder's path, typed or chosen in the native dialog. -->
<script lang="ts">
  import { chooseFolder } from "$lib/desktop";
  import Field from "./Field.svelte";

  let { label, value = $bindable() }: { label: string; value: string } = $props();

  async function browse() {
    value = (await chooseFolder(label)) ?? value;
  }
</script>

<div class="row">
  <div class="grow"><Field {label}><input required bind:value /></Field></div>
  <button type="button" onclick={browse}>Browse…</button>
</div>

<style>
  .row {
    align-items: end;
  }
</style>
