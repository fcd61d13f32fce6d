import type { Feature } from "$lib/features";
import { filtered, router } from "$lib/router.svelte";
import Feed from "./Feed.svelte";
import Inspector from "./Inspector.svelte";
import TrailLink from "./TrailLink.svelte";
import TrailScreen from "./TrailScreen.svelte";
import TrailStatus from "./TrailStatus.svelte";
import { verification } from "./verification";

export default {
  screens: [
    { route: "/trail", component: TrailScreen, nav: { id: "trail", label: "Trail", order: 80 } },
  ],
  commands: [
    {
      label: "Verify the trail",
      needs: "verify",
      run() {
        router.go("/trail");
        return verification.run({});
      },
    },
  ],
  peerCommands: [
    {
      label: (name) => `List the events of ${name}`,
      run: (peer) => router.go(filtered("trail", { peer: peer.id })),
    },
  ],
  overviewPanels: [{ id: "feed", column: "side", order: 10, component: Feed }],
  overlays: [{ id: "inspector", order: 0, component: Inspector }],
  peerActions: [{ id: "trail", order: 70, component: TrailLink }],
  sidebarFoot: [{ id: "trail-status", order: 50, component: TrailStatus }],
} satisfies Feature;
