import type { Feature } from "$lib/features";
import ErasPanel from "./ErasPanel.svelte";

export default {
  peerPanels: [{ id: "eras", column: "side", order: 40, component: ErasPanel }],
} satisfies Feature;
