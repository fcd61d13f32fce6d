import type { Feature } from "$lib/features";
import BackupSettings from "./BackupSettings.svelte";

export default {
  settings: [{ id: "backup", order: 50, component: BackupSettings, needs: "backup" }],
} satisfies Feature;
