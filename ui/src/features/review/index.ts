import type { Feature } from "$lib/features";
import ReviewCount from "./ReviewCount.svelte";
import ReviewScreen from "./ReviewScreen.svelte";

export default {
  screens: [
    {
      route: "/review",
      component: ReviewScreen,
      nav: { id: "review", label: "Review", order: 30, badge: ReviewCount },
    },
  ],
} satisfies Feature;
