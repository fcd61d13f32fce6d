import { may } from "$lib/api";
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
  runSections: [{ id: "messages", order: 60, component: MessagesSection, needs: "message.send" }],
  runActions: [{ id: "hand-over", order: 40, component: HandOver, needs: "handover" }],
  attentionActions: [{ id: "hand-over", order: 30, component: HandOverCrashed, needs: "handover" }],
  peerActions: [
    { id: "message", order: 1, component: MessageButton, needs: "message.send" },
    { id: "hand-over", order: 2, component: HandOver, needs: "handover" },
  ],
  peerCommands: [
    {
      label: (name) => `Message ${name}`,
      applies: () => moment.live && may("message.send"),
      run: (peer) => (dialogs.messagesOf = peer),
    },
    {
      label: (name) => `Hand over the work of ${name}`,
      applies: (peer) => moment.live && may("handover") && peer.wake !== null,
      run: (peer) => (dialogs.workOf = peer),
    },
  ],
} satisfies Feature;
