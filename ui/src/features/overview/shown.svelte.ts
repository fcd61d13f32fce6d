import { Setting } from "$lib/setting.svelte";
import type { Row } from "./rows";

export const form = new Setting<"rows" | "cards">("overview-form", "rows");

/** The rows as they were last read, for the side panel to take a run's figures from. */
class Shown {
  rows = $state.raw<Row[]>([]);
}

export const shown = new Shown();
