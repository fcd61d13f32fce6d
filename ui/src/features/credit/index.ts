import type { Feature } from "$lib/features";
import CreditItem from "./CreditItem.svelte";

export default {
  reviewActions: [{ id: "credit", order: 30, component: CreditItem }],
} satisfies Feature;
