import type { Feature } from "$lib/features";
import TeamScreen from "./TeamScreen.svelte";

export default {
  screens: [
    { route: "/team", component: TeamScreen, nav: { id: "team", label: "Team", order: 15 } },
  ],
} satisfies Feature;
