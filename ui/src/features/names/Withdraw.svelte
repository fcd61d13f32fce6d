<script lang="ts">
  import { may } from "$lib/api";
  import { moment } from "$lib/moment.svelte";
  import { act } from "$lib/task.svelte";

  let {
    round,
    quiet = false,
    ondone,
  }: { round: number; quiet?: boolean; ondone?: () => void } = $props();

  async function withdraw() {
    if (await act("name.withdraw", { round }, "The proposal is withdrawn.")) ondone?.();
  }
</script>

{#if moment.live && may("name.withdraw")}<button class={{ quiet }} onclick={withdraw}>
    Withdraw
  </button>{/if}
