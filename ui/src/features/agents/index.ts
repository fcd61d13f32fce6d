import type { Feature } from "$lib/features";
import Activity from "./Activity.svelte";
import AgentSettings from "./AgentSettings.svelte";
import { connecting } from "./connect.svelte";
import ConnectFirst from "./ConnectFirst.svelte";
import Connecting from "./Connecting.svelte";
import ConnectPeer from "./ConnectPeer.svelte";
import Offers from "./Offers.svelte";

export default {
  cardDetails: [{ id: "activity", order: 10, component: Activity }],
  selfViewActions: [{ id: "connect", order: 10, component: ConnectPeer, needs: "connect" }],
  overviewPanels: [
    { id: "connect", column: "main", order: 5, component: Offers, needs: "connect" },
  ],
  commands: [{ label: "Connect an agent", needs: "connect", run: () => (connecting.target = {}) }],
  firstRun: [{ id: "connect", order: 20, component: ConnectFirst, needs: "connect" }],
  settings: [{ id: "agents", order: 15, component: AgentSettings, needs: "connect" }],
  overlays: [{ id: "connect", order: 20, component: Connecting }],
} satisfies Feature;
