import { changes } from "$lib/changes.svelte";
import type { Feature } from "$lib/features";
import Changes from "./Changes.svelte";

export default {
  overlays: [{ id: "changes", order: 10, component: Changes }],
  peerCommands: [
    {
      label: (name) => `See the changes of ${name}`,
      needs: "changes",
      applies: (peer) => !!peer.wake?.repository && !!peer.wake.worktree,
      run: (peer) => changes.ofBranch(peer.id),
    },
  ],
} satisfies Feature;
