import type { Feature } from "$lib/features";
import NeedsCount from "../attention/NeedsCount.svelte";
import Agents from "./Agents.svelte";
import OverviewScreen from "./OverviewScreen.svelte";
import RunUsage from "./RunUsage.svelte";

export default {
  screens: [
    {
      route: "/",
      component: OverviewScreen,
      nav: { id: "overview", label: "Overview", order: 10, badge: NeedsCount },
    },
  ],
  overviewPanels: [{ id: "cards", column: "main", order: 20, component: Agents }],
  runSections: [{ id: "usage", order: 80, component: RunUsage }],
} satisfies Feature;
