import { task } from "$lib/task.svelte";

/** It outlives the Trail screen, so the sidebar can tell how it is going. */
export const verification = task("verify");
