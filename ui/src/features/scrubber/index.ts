import type { Feature } from "$lib/features";
import Scrubber from "./Scrubber.svelte";

export default {
  topBar: [{ id: "scrubber", order: 90, component: Scrubber }],
} satisfies Feature;
