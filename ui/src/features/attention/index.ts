import type { Feature } from "$lib/features";
import NeedsALook from "./NeedsALook.svelte";
import Notifier from "./Notifier.svelte";

export default {
  overviewPanels: [{ id: "attention", column: "main", order: 10, component: NeedsALook }],
  overlays: [{ id: "notifier", order: 0, component: Notifier }],
} satisfies Feature;
