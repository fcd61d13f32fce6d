<!-- @component A peer's latest messages, oldest first, and a box to send one more. -->
<script lang="ts">
  import { ErrorNote } from "$kit";
  import { harmless } from "$lib/format";
  import { query } from "$lib/query.svelte";
  import { task } from "$lib/task.svelte";
  import { ARRIVES } from "./arrival";
  import type { Named } from "./dialogs.svelte";
  import { drafts } from "./drafts.svelte";
  import MessageItem from "./MessageItem.svelte";

  const PAGE = 5;

  let { peer }: { peer: Named } = $props();

  let limit = $state(PAGE);
  const list = query("message.list", () => ({ peer: peer.id, limit }));
  const sending = task("message.send");

  const draft = $derived(drafts.get(peer.id) ?? "");
  const messages = $derived(list.data?.messages.toReversed() ?? []);
  const failure = $derived(sending.error ?? list.error);
  const isLastQueued = $derived(
    messages.some(({ seq, queued }) => queued && seq === sending.data?.seq),
  );

  async function send(event: Event) {
    event.preventDefault();
    const [{ id }, text] = [peer, draft];
    if (!text.trim()) return;
    const sent = await sending.run({ peer: id, text });
    // What was typed meanwhile stays.
    const typed = drafts.get(id);
    if (sent && typed?.startsWith(text)) drafts.set(id, typed.slice(text.length));
  }

  function sendOnEnter(event: KeyboardEvent) {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) void send(event);
  }
</script>

<form class="stack" onsubmit={send}>
  {#if messages.length > 0}
    <ul class="stack">
      {#each messages as message (message.seq)}<MessageItem {message} peer={peer.id} />{/each}
    </ul>
  {/if}
  <textarea
    rows="2"
    aria-label="Message"
    placeholder="Message {harmless(peer.name)}"
    bind:value={() => draft, (typed) => drafts.set(peer.id, typed)}
    onkeydown={sendOnEnter}></textarea>
  {#if failure}<ErrorNote error={failure} />{/if}
  <div class="row">
    <p class="grow muted small" role="status">
      {sending.data && isLastQueued ? ARRIVES[sending.data.arrives] : "Enter sends it."}
    </p>
    {#if list.data?.omitted}
      <button type="button" class="quiet" onclick={() => (limit += 4 * PAGE)}>Show earlier</button>
    {/if}
    <button class="primary" disabled={sending.busy || !draft.trim()}>Send</button>
  </div>
</form>

<style>
  form,
  ul {
    gap: 8px;
  }
</style>
