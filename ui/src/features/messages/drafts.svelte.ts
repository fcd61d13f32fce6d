import { SvelteMap } from "svelte/reactivity";

/** What is typed for each peer and not yet sent. It outlasts its box, which goes at a look at another. */
export const drafts = new SvelteMap<string, string>();
