import type { Feature } from "$lib/features";
import AttestationPanel from "./AttestationPanel.svelte";
import LossAction from "./LossAction.svelte";

export default {
  peerPanels: [{ id: "attestation", column: "side", order: 20, component: AttestationPanel }],
  attentionActions: [{ id: "self-audit", order: 30, component: LossAction }],
} satisfies Feature;
