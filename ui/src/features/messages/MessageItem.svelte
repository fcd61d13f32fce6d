<!-- @component One message or handover in the list of `peer`, with whether it has arrived. -->
<script lang="ts">
  import { Pill, Text, Time } from "$kit";
  import type { Data } from "$lib/api";

  interface Props {
    message: Data<"message.list">["messages"][number];
    peer: string;
  }

  let { message, peer }: Props = $props();
</script>

<li data-message={message.seq}>
  <div class="row small">
    <span class="grow clip muted">
      {#if message.fromOperator}
        <strong>You</strong>
      {:else}
        Peer <strong><Text value={message.from.name} /></strong>
      {/if}
      {#if message.to.id !== peer}to <Text value={message.to.name} />{/if}
      · <Time at={message.at} />
    </span>
    {#if message.queued}
      <Pill tone="warn">Queued</Pill>
    {:else if message.deliveredAt}
      <Pill tone="good">Delivered <Time at={message.deliveredAt} /></Pill>
    {:else}
      <Pill>Not delivered</Pill>
    {/if}
  </div>
  {#if message.workOf}
    <p>Handed over the work of <Text value={message.workOf.name} />.</p>
  {/if}
  {#if message.text}<p class="text"><Text value={message.text} /></p>{/if}
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    padding: 7px 10px;
    border-radius: var(--radius-small);
    background: var(--well);
  }

  .text {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
