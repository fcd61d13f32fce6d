// A shell command that runs for exactly as long as the test wants.
import { closeSync, constants, openSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../support/until.ts";
import type { Box } from "./box.ts";

export async function gate(box: Box) {
  // In the work tree, because OpenCode asks a second question about a path outside it.
  const pipe = join(box.repository, "gate");
  await box.run(["mkfifo", pipe]);
  let writer: number;
  return {
    /** It writes a file, so that an agent asks before it runs it. */
    command: "touch made-by-the-gate && cat gate",
    /** Opening a pipe in this way fails until its other end has a reader. */
    async started() {
      const flags = constants.O_WRONLY | constants.O_NONBLOCK;
      writer = await until("the command to start", () => openSync(pipe, flags));
    },
    end: () => closeSync(writer),
  };
}
