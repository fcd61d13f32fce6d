import { Setting } from "$lib/setting.svelte";

export const theme = new Setting<"system" | "light" | "dark">("theme", "system");
export const notifications = new Setting<"on" | "off">("notifications", "off");
