import type { Feature } from "$lib/features";
import CardCommitments from "./CardCommitments.svelte";
import RecordsPanel from "./RecordsPanel.svelte";
import RunCommitments from "./RunCommitments.svelte";

export default {
  cardDetails: [{ id: "commitments", order: 50, component: CardCommitments }],
  runSections: [{ id: "commitments", order: 58, component: RunCommitments }],
  peerPanels: [{ id: "records", column: "main", order: 30, component: RecordsPanel }],
} satisfies Feature;
