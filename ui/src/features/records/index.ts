import type { Feature } from "$lib/features";
import RecordsPanel from "./RecordsPanel.svelte";

export default {
  peerPanels: [{ id: "records", column: "main", order: 30, component: RecordsPanel }],
} satisfies Feature;
