// `npm run bench -- [PART]… [--repository PATH]… [--earlier PROGRAM] [--events N] [--keep]`. docs/benchmarks.md has the method.
import { existsSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { binary, buildUi } from "./lib/build.js";
import { npm, root, run, say } from "./lib/run.js";
import { ensureSystem, toTest } from "./lib/system.js";

const MEMORY_SERVER = "@modelcontextprotocol/server-memory@2026.8.31";
const CCUSAGE = "ccusage@20.0.24";
const HCOM = "hcom==0.7.31";

const { values, positionals: parts } = parseArgs({
  allowPositionals: true,
  options: {
    repository: { type: "string", multiple: true, default: [] },
    earlier: { type: "string" },
    events: { type: "string", default: "1000000" },
    keep: { type: "boolean" },
  },
});
const wanted = (part) => parts.length === 0 || parts.includes(part);
const dir = join(dirname(binary("wakeline", "release")), "bench");
const rivals = join(dir, "rivals");

ensureSystem({ ...toTest, time: () => existsSync("/usr/bin/time") });
buildUi();
// Together, because the benchmark's dependencies change the features that the core is built with.
run("cargo", ["build", "--workspace", "--release", "--bins", "--bench", "targets"]);
if (!values.keep) rmSync(join(dir, "homes"), { recursive: true, force: true });
if (!existsSync(join(rivals, "node_modules/.bin/ccusage"))) {
  say(`installing ${MEMORY_SERVER}, ${CCUSAGE} and ${HCOM} into ${rivals}`);
  run("python3", ["-m", "venv", join(rivals, "venv")]);
  run(join(rivals, "venv/bin/pip"), ["install", "--quiet", HCOM]);
  npm(["install", "--silent", "--prefix", rivals, MEMORY_SERVER, CCUSAGE]);
}

const bench = ["bench", "--quiet", "--workspace", "--bench", "targets"];
const typed = (option, path) => [option, resolve(process.env.INIT_CWD ?? ".", path)];
const repositories = values.repository.flatMap((path) => typed("--repository", path));
const earlier = values.earlier ? typed("--earlier", values.earlier) : [];
const asked = parts.filter((part) => !["logs", "recall", "server", "window"].includes(part));
const options = ["--dir", dir, "--events", values.events, ...repositories, ...earlier];
// In a network namespace of its own, so that the other programs reach no network.
const measure = (...args) => run("unshare", ["-rn", "cargo", ...bench, "--", ...options, ...args]);
if (parts.length === 0 || asked.length > 0) measure(...asked);
process.env.WAKELINE_PROFILE = "release";
if (wanted("logs"))
  (await scripted("logs")).measure(dir, join(rivals, "node_modules/.bin/ccusage"));
if (wanted("recall")) await (await scripted("recall")).measure();
if (wanted("server")) await (await scripted("server")).measure();
if (wanted("window")) {
  measure("seed");
  await (await scripted("window")).measure(join(dir, "homes"), Number(values.events));
}

/** A part that is written in TypeScript, with the tests' helpers. */
async function scripted(part) {
  const { runnerImport } = await import("vite");
  return (await runnerImport(join(root, `tests/bench/${part}.ts`))).module;
}
