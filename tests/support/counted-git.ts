import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import type { Home } from "./home.ts";

/** An environment that notes each run of `git`, before it goes on to the one on `path`. */
export function countedGit(home: Home, path = home.env.PATH) {
  const found = execFileSync("sh", ["-c", "command -v git"], { env: { PATH: path } });
  const log = home.file("counted/log", "");
  const script = `#!/bin/sh\necho "$*" >> ${log}\nexec ${found.toString().trim()} "$@"\n`;
  const counting = home.file("counted/git", script);
  chmodSync(counting, 0o755);
  return {
    env: { PATH: [dirname(counting), path].join(delimiter) },
    /** The arguments of each run since the last call. */
    take() {
      const runs = readFileSync(log, "utf8").split("\n").filter(Boolean);
      writeFileSync(log, "");
      return runs;
    },
  };
}
