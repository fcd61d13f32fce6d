// `npm run test:network`: the server's tests that need network namespaces, and so root, or Litestream.
// `-- --no-build` uses the last build. Any other argument is handed to vitest.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildAll, target } from "./lib/build.js";
import { condaInstall } from "./lib/conda.js";
import { fail, packageScript } from "./lib/run.js";
import { ensureSystem, toTestNetwork } from "./lib/system.js";

if (process.platform !== "linux" || process.getuid() !== 0) {
  fail("these tests need Linux and root, to make network namespaces.");
}
const args = process.argv.slice(2);
const prefix = join(target, "litestream");

ensureSystem(toTestNetwork);
if (!existsSync(join(prefix, "bin/litestream"))) condaInstall(prefix, ["litestream"]);
if (!args.includes("--no-build")) buildAll();
const config = ["--config", "tests/network/vitest.config.js"];
const vitestArgs = args.filter((arg) => arg !== "--no-build");
packageScript("vitest/vitest.mjs", ["run", ...config, ...vitestArgs]);
