import type { Feature } from "$lib/features";
import Feed from "./Feed.svelte";
import Inspector from "./Inspector.svelte";
import TrailLink from "./TrailLink.svelte";
import TrailScreen from "./TrailScreen.svelte";
import TrailStatus from "./TrailStatus.svelte";

export default {
  screens: [
    { route: "/trail", component: TrailScreen, nav: { id: "trail", label: "Trail", order: 80 } },
  ],
  overviewPanels: [{ id: "feed", column: "side", order: 10, component: Feed }],
  overlays: [{ id: "inspector", order: 0, component: Inspector }],
  peerActions: [{ id: "trail", order: 70, component: TrailLink }],
  sidebarFoot: [{ id: "trail-status", order: 50, component: TrailStatus }],
} satisfies Feature;
