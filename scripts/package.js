// `npm run package`: writes this system's installer of the app and the CLI to target/release/bundle.
// With `--debug` it packs the debug build, which is much sooner done.
import { copyFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { binary, buildAll } from "./lib/build.js";
import { fail, output, packageScript } from "./lib/run.js";
import { ensureSystem, toPackage } from "./lib/system.js";

const INSTALLERS = { linux: "deb", darwin: "dmg", win32: "nsis" };

const { debug } = parseArgs({ options: { debug: { type: "boolean" } } }).values;
const profile = debug ? "debug" : "release";
const installer = INSTALLERS[process.platform] ?? fail("this system has no installer.");

ensureSystem(toPackage);
buildAll(profile);

// Tauri puts the CLI beside the app, and looks for it under a name that ends in the target.
const triple = output("rustc", ["--print", "host-tuple"]).trim();
const cli = binary("wakeline", profile);
copyFileSync(cli, binary(`wakeline-${triple}`, profile));
const bundle = {
  externalBin: [cli.replace(/\.exe$/, "")],
  // Signed by nobody, since Apple silicon calls an app with no signature at all damaged.
  macOS: { signingIdentity: "-" },
};

packageScript("@tauri-apps/cli/tauri.js", [
  "bundle",
  `--bundles=${installer}`,
  `--config=${JSON.stringify({ bundle })}`,
  ...(debug ? ["--debug"] : []),
]);
