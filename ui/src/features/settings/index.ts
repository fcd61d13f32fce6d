import type { Feature } from "$lib/features";
import Checks from "./Checks.svelte";
import { theme } from "./choices";
import Directions from "./Directions.svelte";
import HomeSettings from "./HomeSettings.svelte";
import KeepText from "./KeepText.svelte";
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
  commands: (["light", "dark", "system"] as const).map((choice) => ({
    label: `Use the ${choice} theme`,
    applies: () => theme.value !== choice,
    run: () => (theme.value = choice),
  })),
  overlays: [{ id: "theme", order: 0, component: Theme }],
  settings: [
    { id: "text", order: 15, component: KeepText, needs: "config.show" },
    { id: "directions", order: 20, component: Directions, needs: "config.show" },
    { id: "checks", order: 30, component: Checks, needs: "config.show" },
    { id: "window", order: 40, component: WindowSettings },
    { id: "home", order: 45, component: HomeSettings, needs: "config.show" },
  ],
} satisfies Feature;
