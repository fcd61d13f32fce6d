import type { Feature } from "$lib/features";
import LayoutControl from "./LayoutControl.svelte";
import ProfileSettings from "./ProfileSettings.svelte";

export default {
  sidebarFoot: [{ id: "layout", order: 10, component: LayoutControl }],
  settings: [{ id: "profile", order: 38, component: ProfileSettings }],
} satisfies Feature;
