// What the tests of `connect` share.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Agent, type AgentOptions } from "./agent.ts";
import type { Home } from "./home.ts";
import type { Repository } from "./repository.ts";

export const ALL_HARNESSES = ["claude-code", "codex", "gemini", "cursor", "opencode"];

interface Folder {
  path: string;
}

export function project(home: Home, files?: Record<string, string>, name = "shop") {
  const repository = home.repository(name);
  repository.commit({ files });
  return repository;
}

export const read = (tree: Repository, file: string) => readFileSync(join(tree.path, file), "utf8");

export function connect(home: Home, folder: Folder, ...args: string[]) {
  return home.ok(["connect", ...args], { cwd: folder.path });
}

/** Starts a run with the hooks that `connect` wrote. `told` is what they added to its context. */
export async function boot(home: Home, folder: Folder, options: Partial<AgentOptions> = {}) {
  const agent = await Agent.start(home, { cwd: folder.path, connected: true, ...options });
  return Object.assign(agent, { told: await agent.boot() });
}

/** What `doctor` finds amiss, one line each. */
export async function trouble(home: Home, folder: Folder, ...args: string[]) {
  const { findings } = await home.ok(["doctor", "--dir", folder.path, ...args]);
  const amiss: { verdict: string; text: string }[] = findings;
  return amiss
    .filter((finding) => finding.verdict !== "ok")
    .map((finding) => finding.text)
    .join("\n");
}

/** Each file's text, by its path from the folder. */
export function filesBelow(folder: string) {
  const files: Record<string, string> = {};
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const path = join(folder, name);
    if (statSync(path).isFile()) files[name] = readFileSync(path, "utf8");
  }
  return files;
}
