import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import type { Home } from "./home.ts";

/** An environment in which `git status` hangs until `release` is called. */
export function slowGit(home: Home) {
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const busy = home.file("busy", "");
  const wait = `case " $* " in *" status "*) while test -e ${busy}; do sleep 0.1; done;; esac`;
  const slow = home.file("slow/git", `#!/bin/sh\n${wait}\nexec ${git} "$@"\n`);
  chmodSync(slow, 0o755);
  return {
    env: { PATH: [dirname(slow), home.env.PATH].join(delimiter) },
    release: () => rmSync(busy),
  };
}
