import type { Feature } from "$lib/features";
import Export from "./Export.svelte";

export default {
  peerActions: [{ id: "export", order: 20, component: Export }],
} satisfies Feature;
