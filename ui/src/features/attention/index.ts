import type { Feature } from "$lib/features";
import NeedsYou from "./NeedsYou.svelte";
import Notifier from "./Notifier.svelte";
import Respond from "./Respond.svelte";

export default {
  overviewPanels: [{ id: "attention", column: "main", order: 10, component: NeedsYou }],
  attentionActions: [{ id: "respond", order: 10, component: Respond }],
  overlays: [{ id: "notifier", order: 0, component: Notifier }],
} satisfies Feature;
