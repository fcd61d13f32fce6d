// `npm run check:systems`: from Linux, type-checks the CLI, the window and all that they depend on for
// Windows and macOS. `--only Windows` or `--only macOS` leaves the other out.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildUi } from "./lib/build.js";
import { crossCargo, installCrossRust, SYSTEMS } from "./lib/cross.js";
import { fail, root, say } from "./lib/run.js";

const NO_COMPILER = join(root, "scripts/cross/no-compiler.sh");

const { only } = parseArgs({ options: { only: { type: "string" } } }).values;
if (only && !(only in SYSTEMS)) fail(`--only takes ${Object.keys(SYSTEMS).join(" or ")}.`);
if (process.platform !== "linux") fail("this check needs Linux.");

buildUi();
installCrossRust();
for (const [system, triple] of Object.entries(SYSTEMS)) {
  if (only && only !== system) continue;
  crossCargo(
    "build",
    ["check", "--quiet", "--locked", "--keep-going", "--target", triple, "--workspace"],
    {
      [`CC_${triple}`]: NO_COMPILER,
      [`AR_${triple}`]: NO_COMPILER,
      [`RC_${triple}`]: NO_COMPILER,
      // Or the `cc` crate would ask Xcode.
      MACOSX_DEPLOYMENT_TARGET: "11.0",
      RUSTFLAGS: "--deny warnings",
    },
  );
  say(`the Rust code type-checks for ${system} (${triple})`);
}
