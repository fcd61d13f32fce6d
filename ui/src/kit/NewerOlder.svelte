<!-- @component Steps through a list whose length is not known. A way with no handler has ended. -->
<script lang="ts">
  import Icon from "./Icon.svelte";

  let { onnewer, onolder }: { onnewer?: () => void; onolder?: () => void } = $props();
</script>

{#if onnewer || onolder}
  <div class="row end">
    <button aria-disabled={!onnewer} onclick={onnewer}><Icon name="left" /> Newer</button>
    <button aria-disabled={!onolder} onclick={onolder}>Older <Icon name="right" /></button>
  </div>
{/if}
