import type { Feature } from "$lib/features";
import ClaimsPanel from "./ClaimsPanel.svelte";
import RunClaims from "./RunClaims.svelte";
import StaleAction from "./StaleAction.svelte";

export default {
  peerPanels: [{ id: "claims", column: "main", order: 20, component: ClaimsPanel }],
  runSections: [{ id: "claims", order: 70, component: RunClaims }],
  attentionActions: [{ id: "stale", order: 10, component: StaleAction }],
} satisfies Feature;
