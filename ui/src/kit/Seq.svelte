<!-- @component A citation of one event, which opens it in the inspector. -->
<script lang="ts">
  import { inspector } from "$lib/inspector.svelte";

  let { seq }: { seq: number } = $props();
</script>

<span class="mono muted">
  <button type="button" class="plain" title="Open this event" onclick={() => (inspector.seq = seq)}>
    #{seq}
  </button>
</span>
