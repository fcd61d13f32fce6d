import type { Feature } from "$lib/features";
import EndWake from "./EndWake.svelte";
import WakeScreen from "./WakeScreen.svelte";
import WakesPanel from "./WakesPanel.svelte";

export default {
  screens: [{ route: "/wakes/:wake", component: WakeScreen }],
  peerActions: [{ id: "end-wake", order: 5, component: EndWake }],
  peerPanels: [{ id: "wakes", column: "main", order: 60, component: WakesPanel }],
} satisfies Feature;
