// `npm test`: sets the machine up, builds, and runs the UI's, the Rust and the black-box tests.
// `npm test -- ARGS` runs only the black-box tests, and hands ARGS to vitest.
import { buildAll } from "./lib/build.js";
import { installJj } from "./lib/jj.js";
import { installOldGit } from "./lib/old-git.js";
import { fail, packageScript, run, say } from "./lib/run.js";
import { ensureSystem, toTest } from "./lib/system.js";

const NEEDS_LINUX = "the black-box tests need Linux, for Xvfb, WebKitWebDriver and bubblewrap";

const isLinux = process.platform === "linux";
const args = process.argv.slice(2);
if (!isLinux && args.length > 0) fail(`${NEEDS_LINUX}.`);
// The same cases each time. `npm run faults` draws new ones.
process.env.PROPTEST_RNG_SEED ??= "2026";

ensureSystem(toTest);
if (isLinux) {
  installOldGit();
  installJj();
}
buildAll();
if (args.length === 0) {
  packageScript("vitest/vitest.mjs", ["run", "--root", "ui"]);
  run("cargo", ["test", "--workspace"]);
}
if (isLinux) packageScript("vitest/vitest.mjs", ["run", ...args]);
else say(`only the unit tests have run: ${NEEDS_LINUX}.`);
