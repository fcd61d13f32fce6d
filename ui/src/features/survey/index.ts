import type { Feature } from "$lib/features";
import BaseBranches from "./BaseBranches.svelte";
import SurveyButton from "./SurveyButton.svelte";

export default {
  peerActions: [{ id: "survey", order: 5, component: SurveyButton, needs: "survey" }],
  settings: [{ id: "base-branches", order: 35, component: BaseBranches, needs: "survey" }],
} satisfies Feature;
