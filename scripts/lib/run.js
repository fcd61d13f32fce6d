import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export function say(message) {
  console.error(`wakeline: ${message}`);
}

export function fail(message) {
  say(message);
  process.exit(1);
}

/** Runs a program in the checkout, and ends this script with its status if it fails. */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (result.error) fail(`could not run ${program}: ${result.error.message}`);
  if (result.status !== 0) process.exit(result.status ?? 1);
  return result;
}

/** Like `run`, but returns what the program printed. */
export function output(program, args) {
  const stdio = ["ignore", "pipe", "inherit"];
  return run(program, args, { stdio, encoding: "utf8", maxBuffer: Infinity }).stdout;
}

export function npm(args) {
  // On Windows npm is a batch file, which only a shell can start.
  run("npm", args, { shell: process.platform === "win32" });
}

/** Runs a script that an npm package ships, with no shell between it and its arguments. */
export function packageScript(path, args) {
  run(process.execPath, [join(root, "node_modules", path), ...args]);
}
