import type { Feature } from "$lib/features";
import LayoutControl from "./LayoutControl.svelte";
import LayoutOffer from "./LayoutOffer.svelte";
import ProfileSettings from "./ProfileSettings.svelte";

export default {
  banners: [{ id: "layout", order: 90, component: LayoutOffer }],
  sidebarFoot: [{ id: "layout", order: 10, component: LayoutControl, needs: "profile.show" }],
  settings: [{ id: "profile", order: 38, component: ProfileSettings, needs: "profile.show" }],
} satisfies Feature;
