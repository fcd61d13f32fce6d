import { may } from "$lib/api";
import type { Feature } from "$lib/features";
import { act } from "$lib/task.svelte";
import ItemWay from "./ItemWay.svelte";
import Ways from "./Ways.svelte";
import { copyResumeCommand, goToTerminal } from "./ways";

export default {
  runActions: [{ id: "ways", order: 10, component: Ways, needs: "peer.where" }],
  attentionActions: [{ id: "way", order: 20, component: ItemWay, needs: "peer.where" }],
  peerCommands: [
    {
      label: (name) => `Go to the terminal of ${name}`,
      applies: (peer) => may("terminal") && peer.state === "awake",
      run: (peer) => goToTerminal(peer.id),
    },
    {
      label: (name) => `Open the folder of ${name}`,
      applies: (peer) => may("folder") && !!peer.wake?.worktree,
      run: (peer) => act("folder", { peer: peer.id }),
    },
    {
      label: (name) => `Copy the resume command of ${name}`,
      applies: (peer) => may("resume") && !!peer.wake?.harness,
      async run(peer) {
        const found = await act("resume", { peer: peer.id });
        if (found) await copyResumeCommand(found.command);
      },
    },
  ],
} satisfies Feature;
