<script lang="ts">
  import { onMount } from "svelte";
  import { noteHere } from "./absence.svelte";

  onMount(noteHere);
</script>

<svelte:window onpointermove={noteHere} onpointerdown={noteHere} onkeydown={noteHere} />
