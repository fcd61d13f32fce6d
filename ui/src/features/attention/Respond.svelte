<!-- @component The next step for a request, a question, an error or finished work. Nothing is granted from a row. -->
<script lang="ts">
  import { may } from "$lib/api";
  import type { AttentionItem } from "$lib/features";
  import { moment } from "$lib/moment.svelte";
  import { sidePanel } from "$lib/side-panel.svelte";
  import SeeChanges from "../changes/SeeChanges.svelte";

  let { item }: { item: AttentionItem } = $props();
</script>

{#if moment.takesWrites && item.kind === "permission"}
  <button onclick={() => sidePanel.open(item.peer.id, "permission")}>Review</button>
{:else if moment.takesWrites && item.kind === "question" && may("message.send")}
  <button onclick={() => sidePanel.open(item.peer.id, "permission", "messages")}>Answer</button>
{:else if moment.takesWrites && item.kind === "error" && may("message.send")}
  <button onclick={() => sidePanel.open(item.peer.id, "messages")}>Send a message</button>
{:else if moment.takesWrites && item.kind === "ready" && may("changes")}
  <SeeChanges peer={item.peer} />
{/if}
