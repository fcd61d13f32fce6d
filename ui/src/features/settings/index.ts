import type { Feature } from "$lib/features";
import SettingsScreen from "./SettingsScreen.svelte";
import Theme from "./Theme.svelte";
import WindowSettings from "./WindowSettings.svelte";

export default {
  screens: [
    {
      route: "/settings",
      component: SettingsScreen,
      nav: { id: "settings", label: "Settings", order: 90 },
    },
  ],
  overlays: [{ id: "theme", order: 0, component: Theme }],
  settings: [{ id: "window", order: 40, component: WindowSettings }],
} satisfies Feature;
