import type { Feature } from "$lib/features";
import PacksScreen from "./PacksScreen.svelte";
import Unratified from "./Unratified.svelte";

export default {
  screens: [
    { route: "/packs", component: PacksScreen, nav: { id: "packs", label: "Packs", order: 70 } },
  ],
  cardBadges: [{ id: "unratified", order: 80, component: Unratified }],
  cardDetails: [{ id: "unratified", order: 80, component: Unratified }],
} satisfies Feature;
