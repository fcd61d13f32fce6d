<!-- @component The way to an agent that is held up: its terminal, or after a crash its conversation. -->
<script lang="ts">
  import { may } from "$lib/api";
  import type { AttentionItem } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { blocks } from "../attention/attention.svelte";
  import { copyResumeCommand, goToTerminal } from "./ways";

  let { item }: { item: AttentionItem } = $props();

  const where = query("peer.where", () =>
    moment.live && blocks(item) && may("peer.where") ? { peer: item.peer.id } : null,
  );
  const resume = $derived(item.kind === "lapsed" ? where.data?.resume : undefined);
</script>

{#if resume}
  <button onclick={() => copyResumeCommand(resume)}>Copy resume command</button>
{:else if where.data?.terminal && may("terminal")}
  <button onclick={() => goToTerminal(item.peer.id)}>Go to terminal</button>
{/if}
