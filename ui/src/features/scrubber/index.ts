import type { Feature } from "$lib/features";
import PastNotice from "./PastNotice.svelte";
import Scrubber from "./Scrubber.svelte";

export default {
  topBar: [{ id: "scrubber", order: 90, component: Scrubber }],
  banners: [{ id: "past", order: 5, component: PastNotice }],
} satisfies Feature;
