<!-- @component The ways to a peer's agent that are open now: its terminal, its folder and its conversation. -->
<script lang="ts">
  import { may } from "$lib/api";
  import type { Card } from "$lib/features";
  import { harmless } from "$lib/format";
  import { moment } from "$lib/moment.svelte";
  import { query } from "$lib/query.svelte";
  import { act } from "$lib/task.svelte";
  import { copyResumeCommand, goToTerminal } from "./ways";

  let { peer }: { peer: Card } = $props();

  const NOWHERE = { terminal: null, folder: null, resume: null };

  const where = query("peer.where", () =>
    moment.live && may("peer.where") ? { peer: peer.id } : null,
  );
  const { terminal, folder, resume } = $derived(where.data ?? NOWHERE);
</script>

{#if terminal && may("terminal")}
  <button onclick={() => goToTerminal(peer.id)}>Go to terminal</button>
{/if}
{#if folder && may("folder")}
  <button title={harmless(folder)} onclick={() => act("folder", { peer: peer.id })}>
    Open folder
  </button>
{/if}
{#if resume}
  <button title={harmless(resume)} onclick={() => copyResumeCommand(resume)}>
    Copy resume command
  </button>
{/if}
