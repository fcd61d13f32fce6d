// Programs that the distributions lack, or have only in other versions, come from conda-forge.
import { spawnSync } from "node:child_process";
import { fail, say } from "./run.js";

/** Installs `packages` into the folder `prefix`, and returns whether that worked. */
export function tryCondaInstall(prefix, packages) {
  say(`installing ${packages.join(", ")} from conda-forge into ${prefix}`);
  // Without the override, the channels of the user's own configuration would count too.
  const channel = ["--channel", "conda-forge", "--override-channels"];
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages];
  return spawnSync("micromamba", args, { stdio: "inherit" }).status === 0;
}

export function condaInstall(prefix, packages) {
  if (!tryCondaInstall(prefix, packages)) fail("that takes micromamba and conda-forge.");
}
