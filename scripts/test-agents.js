// `npm run test:agents`: installs the pinned coding agents, builds, and runs the tests that drive them.
// `-- --no-build` uses the last build. Any other argument is handed to vitest.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { buildAll, unlessDone } from "./lib/build.js";
import { fail, npm, packageScript, root, run, say } from "./lib/run.js";
import { agentsFolder, sealed } from "./lib/sealed.js";
import { ensureSystem, toTestAgents } from "./lib/system.js";

const PINS = "tests/real-agents/programs";
/** Each puts its package's native program in place. OpenCode's also starts it, hence the seal. */
const INSTALL_SCRIPTS = ["@anthropic-ai/claude-code/install.cjs", "opencode-ai/postinstall.mjs"];

function installAgents() {
  say(`installing the coding agents into ${agentsFolder}`);
  cpSync(join(root, PINS), agentsFolder, { recursive: true });
  // Not `npm ci`, which refuses a lock file that lacks some of OpenCode's other platforms.
  npm(["install", "--prefix", agentsFolder, "--ignore-scripts", "--no-audit", "--no-fund"]);
  for (const script of INSTALL_SCRIPTS) {
    const command = ["node", join(agentsFolder, "node_modules", script)];
    run("bwrap", [...sealed(agentsFolder), "--setenv", "HOME", "/tmp", ...command]);
  }
}

if (process.platform !== "linux") fail("these tests need Linux, to seal the agents in a box.");
const args = process.argv.slice(2);
const vitestArgs = args.filter((arg) => arg !== "--no-build");

ensureSystem(toTestAgents);
unlessDone(join(agentsFolder, "node_modules/.lock-digest"), [PINS], installAgents);
if (!args.includes("--no-build")) buildAll();
const config = ["--config", "tests/real-agents/vitest.config.js"];
packageScript("vitest/vitest.mjs", ["run", ...config, ...vitestArgs]);
