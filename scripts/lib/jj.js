// jj, for the test of credit in a colocated repository. Debian has none, so it comes from conda-forge.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { target } from "./build.js";
import { tryCondaInstall } from "./conda.js";
import { say } from "./run.js";

const FOLDER = join(target, "jj");

/** The program, if `installJj` has installed it or the user has. */
export function findJj() {
  const folders = [join(FOLDER, "bin"), ...process.env.PATH.split(delimiter)];
  return folders.map((folder) => join(folder, "jj")).find((program) => existsSync(program));
}

export function installJj() {
  if (findJj() || tryCondaInstall(FOLDER, ["jujutsu"])) return;
  say("that takes micromamba and conda-forge, so its test will be skipped");
}
