import { createHash } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { npm, packageScript, root, run, say } from "./run.js";

export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

export function binary(name, profile = process.env.WAKELINE_PROFILE ?? "debug") {
  return join(target, profile, process.platform === "win32" ? `${name}.exe` : name);
}

export function ensureNodeModules() {
  // Work trees may share one folder through a link, and `npm ci` would empty it for all of them.
  const modules = lstatSync(join(root, "node_modules"), { throwIfNoEntry: false });
  if (modules?.isSymbolicLink()) return;
  unlessDone("node_modules/.lock-digest", ["package-lock.json"], () => {
    say("installing npm packages");
    npm(["ci", "--include=dev"]);
  });
}

/** Leaves an up-to-date `ui/dist` alone, because writing it makes cargo link the app again. */
export function buildUi() {
  ensureNodeModules();
  const config = ["ui/index.html", "ui/svelte.config.js", "ui/tsconfig.json", "ui/vite.config.js"];
  const inputs = ["package-lock.json", ...config, "ui/src", "icons"];
  unlessDone("ui/dist/.source-digest", inputs, () => {
    say("building the window's UI");
    packageScript("vite/bin/vite.js", ["build", "ui", "--logLevel", "warn"]);
  });
}

export function buildAll(profile = "debug") {
  buildUi();
  run("cargo", ["build", "--workspace", ...(profile === "release" ? ["--release"] : [])]);
}

/** Does `work` unless `stamp` shows that it was last done on these same inputs. */
export function unlessDone(stamp, inputs, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap((input) => filesIn(join(root, input)))) {
    hash.update(relative(root, file)).update(readFileSync(file));
  }
  const digest = hash.digest("hex");
  const path = resolve(root, stamp);
  if (existsSync(path) && readFileSync(path, "utf8") === digest) return;
  work();
  writeFileSync(path, digest);
}

function filesIn(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesIn(join(path, name)));
}
