import type { Feature } from "$lib/features";
import FoundLogs from "./FoundLogs.svelte";
import ImportStatus from "./ImportStatus.svelte";
import RunScreen from "./RunScreen.svelte";
import UsageScreen from "./UsageScreen.svelte";

export default {
  screens: [
    { route: "/usage", component: UsageScreen, nav: { id: "usage", label: "Usage", order: 25 } },
    { route: "/runs/:run", component: RunScreen },
  ],
  firstRun: [{ id: "logs", order: 15, component: FoundLogs, needs: "import.preview" }],
  banners: [{ id: "sessions", order: 25, component: ImportStatus }],
} satisfies Feature;
