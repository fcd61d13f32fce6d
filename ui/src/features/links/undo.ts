import { act } from "$lib/task.svelte";

/** Undoes the link of this peer, and all that were made in the same step. */
export function undoLinks(peer: string) {
  return act("peer.unlink", { peer, together: true });
}
