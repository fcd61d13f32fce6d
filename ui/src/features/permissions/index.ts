import type { Feature } from "$lib/features";
import LiveRequest from "./LiveRequest.svelte";
import ReachSettings from "./ReachSettings.svelte";

export default {
  runSections: [{ id: "permission", order: 21, component: LiveRequest }],
  settings: [{ id: "reach", order: 32, component: ReachSettings, needs: "config.set" }],
} satisfies Feature;
