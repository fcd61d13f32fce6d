import type { Feature } from "$lib/features";
import About from "./About.svelte";
import PeerCount from "./PeerCount.svelte";
import PeerScreen from "./PeerScreen.svelte";
import PeersScreen from "./PeersScreen.svelte";

export default {
  screens: [
    {
      route: "/peers",
      component: PeersScreen,
      nav: { id: "peers", label: "Peers", order: 20, badge: PeerCount },
    },
    { route: "/peers/:peer", component: PeerScreen },
  ],
  peerPanels: [{ id: "about", column: "side", order: 50, component: About }],
} satisfies Feature;
