import type { Feature } from "$lib/features";
import PastBoots from "./PastBoots.svelte";
import SelfViewPanel from "./SelfViewPanel.svelte";

export default {
  peerPanels: [{ id: "self-view", column: "side", order: 10, component: SelfViewPanel }],
  selfViewActions: [{ id: "past-boots", order: 50, component: PastBoots }],
} satisfies Feature;
