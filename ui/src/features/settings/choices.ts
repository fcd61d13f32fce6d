import { Setting } from "$lib/setting.svelte";

export const theme = new Setting<"system" | "light" | "dark">("theme", "system");
export const notifications = new Setting<"blocking" | "on" | "off">("notifications", "blocking");
