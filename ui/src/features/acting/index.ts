import type { Feature } from "$lib/features";
import ActAs from "./ActAs.svelte";
import Acting from "./Acting.svelte";

export default {
  peerActions: [{ id: "act-as", order: 6, component: ActAs }],
  banners: [{ id: "acting", order: 30, component: Acting }],
} satisfies Feature;
