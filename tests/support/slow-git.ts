import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import type { Home } from "./home.ts";
import { until } from "./until.ts";

/** An environment in which `git status` hangs until `release` is called. */
export function slowGit(home: Home) {
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const busy = home.file("busy", "");
  const asked = `${busy}.asked`;
  const wait = `case " $* " in *" status "*) touch ${asked}; while test -e ${busy}; do sleep 0.1; done;; esac`;
  const slow = home.file("slow/git", `#!/bin/sh\n${wait}\nexec ${git} "$@"\n`);
  chmodSync(slow, 0o755);
  return {
    env: { PATH: [dirname(slow), home.env.PATH].join(delimiter) },
    hanging: () => until("`git status` to start", () => existsSync(asked)),
    release: () => rmSync(busy),
  };
}
