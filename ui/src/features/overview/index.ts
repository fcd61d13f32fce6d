import type { Feature } from "$lib/features";
import OverviewScreen from "./OverviewScreen.svelte";

export default {
  screens: [
    {
      route: "/",
      component: OverviewScreen,
      nav: { id: "overview", label: "Overview", order: 10 },
    },
  ],
} satisfies Feature;
