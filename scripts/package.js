// `npm run package`: writes a .deb of the app and the CLI to target/release/bundle/deb.
// With `--debug` it packs the debug build, which is much sooner done.
import { parseArgs } from "node:util";
import { binary, buildAll } from "./lib/build.js";
import { packageScript } from "./lib/run.js";
import { ensureSystem, toBuild } from "./lib/system.js";

const { debug } = parseArgs({ options: { debug: { type: "boolean" } } }).values;
const profile = debug ? "debug" : "release";
const deb = { files: { "/usr/bin/wakeline": binary("wakeline", profile) } };

ensureSystem(toBuild);
buildAll(profile);
packageScript("@tauri-apps/cli/tauri.js", [
  "bundle",
  "--bundles=deb",
  `--config=${JSON.stringify({ bundle: { linux: { deb } } })}`,
  ...(debug ? ["--debug"] : []),
]);
