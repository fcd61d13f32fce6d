import type { Feature } from "$lib/features";
import { moment } from "$lib/moment.svelte";
import Dialogs from "./Dialogs.svelte";
import { dialogs } from "./dialogs.svelte";
import HandOver from "./HandOver.svelte";
import HandOverCrashed from "./HandOverCrashed.svelte";
import MessageButton from "./MessageButton.svelte";
import MessagesSection from "./MessagesSection.svelte";

export default {
  overlays: [{ id: "messages", order: 30, component: Dialogs }],
  runSections: [{ id: "messages", order: 60, component: MessagesSection }],
  runActions: [{ id: "hand-over", order: 40, component: HandOver }],
  attentionActions: [{ id: "hand-over", order: 30, component: HandOverCrashed }],
  peerActions: [
    { id: "message", order: 1, component: MessageButton },
    { id: "hand-over", order: 2, component: HandOver },
  ],
  peerCommands: [
    {
      label: (name) => `Message ${name}`,
      applies: () => moment.live,
      run: (peer) => (dialogs.messagesOf = peer),
    },
    {
      label: (name) => `Hand over the work of ${name}`,
      applies: (peer) => moment.live && peer.wake !== null,
      run: (peer) => (dialogs.workOf = peer),
    },
  ],
} satisfies Feature;
