// The oldest Git that Wakeline supports, which the tests run beside the machine's own.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { target } from "./build.js";
import { tryCondaInstall } from "./conda.js";
import { say } from "./run.js";

export const OLD_GIT_VERSION = "2.34.1";

const prefix = resolve(process.env.WAKELINE_TEST_OLD_GIT ?? join(target, "old-git"));

/** The folder that holds its `git`, or null if it is not installed. */
export function oldGitFolder() {
  const folder = join(prefix, "bin");
  return existsSync(join(folder, "git")) ? folder : null;
}

/** Current distributions have no Git as old, so it comes from conda-forge. */
export function installOldGit() {
  if (oldGitFolder() || tryCondaInstall(prefix, [`git=${OLD_GIT_VERSION}`])) return;
  say("that takes micromamba and conda-forge, so its tests will be skipped");
}
