import type { Data } from "$lib/api";

/**
 * The lease that this window holds, for a human peer or to speak for an agent that is away.
 * Its token goes only into writes, so the window never reads a private body.
 */
export const held = $state<{ lease?: Data<"wake"> }>({});
