import type { Feature } from "$lib/features";
import ProbePanel from "./ProbePanel.svelte";

export default {
  peerPanels: [{ id: "probe", column: "side", order: 30, component: ProbePanel }],
} satisfies Feature;
