import type { Feature } from "$lib/features";
import DriftPanel from "./DriftPanel.svelte";

export default {
  peerPanels: [{ id: "drift", column: "main", order: 10, component: DriftPanel }],
} satisfies Feature;
