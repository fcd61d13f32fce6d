import type { Feature } from "$lib/features";
import HistoryPanel from "./HistoryPanel.svelte";
import NamesScreen from "./NamesScreen.svelte";
import Sketch from "./Sketch.svelte";
import VetoItem from "./VetoItem.svelte";

export default {
  screens: [
    { route: "/names", component: NamesScreen, nav: { id: "names", label: "Names", order: 40 } },
  ],
  peerActions: [{ id: "sketch", order: 10, component: Sketch }],
  peerPanels: [{ id: "names", column: "main", order: 15, component: HistoryPanel }],
  reviewActions: [{ id: "veto", order: 10, component: VetoItem }],
} satisfies Feature;
