import type { Feature } from "$lib/features";
import { moment } from "$lib/moment.svelte";
import PastNotice from "./PastNotice.svelte";
import Scrubber from "./Scrubber.svelte";

export default {
  commands: [
    { label: "Go back to live", applies: () => !moment.live, run: () => (moment.asOf = undefined) },
  ],
  topBar: [{ id: "scrubber", order: 90, component: Scrubber }],
  banners: [{ id: "past", order: 5, component: PastNotice }],
} satisfies Feature;
