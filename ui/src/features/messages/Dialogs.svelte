<script lang="ts">
  import { Dialog } from "$kit";
  import { harmless } from "$lib/format";
  import { dialogs } from "./dialogs.svelte";
  import HandOverDialog from "./HandOverDialog.svelte";
  import Messages from "./Messages.svelte";
</script>

{#if dialogs.messagesOf}
  <Dialog
    title="Messages to {harmless(dialogs.messagesOf.name)}"
    onclose={() => (dialogs.messagesOf = undefined)}
  >
    <Messages peer={dialogs.messagesOf} />
  </Dialog>
{/if}
{#if dialogs.workOf}
  <HandOverDialog peer={dialogs.workOf} onclose={() => (dialogs.workOf = undefined)} />
{/if}
