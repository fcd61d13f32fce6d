// Reads the settings that `connect` wrote, as each harness does.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "./home.ts";

/** Where hooks and servers are, below a project and below the user's folder. */
const FILES = {
  "claude-code": { hooks: ".claude/settings.json", server: ".mcp.json", own: ".claude.json" },
  codex: { hooks: ".codex/hooks.json", server: ".codex/config.toml" },
  gemini: { hooks: ".gemini/settings.json", server: ".gemini/settings.json" },
  cursor: { hooks: ".cursor/hooks.json", server: ".cursor/mcp.json" },
};

export type HookedHarness = keyof typeof FILES;

function readJson(path: string) {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

/** Wakeline's commands for an event, in the user's settings and in those of the folder itself. */
export function hookCommands(home: Home, harness: HookedHarness, cwd: string, event: string) {
  const commands: string[] = [];
  for (const folder of [home.env.HOME, cwd]) {
    const entries = readJson(join(folder, FILES[harness].hooks)).hooks?.[event] ?? [];
    for (const entry of entries) commands.push(entry.command ?? entry.hooks[0].command);
  }
  return commands.filter((command) => command.includes(`hook ${harness}`));
}

/** The `command` and `args` of the server in the user's own settings. */
export function personalServer(home: Home, harness: Exclude<HookedHarness, "codex">) {
  const files = FILES[harness];
  const path = join(home.env.HOME, "own" in files ? files.own : files.server);
  return readJson(path).mcpServers.wakeline as { command: string; args: string[] };
}
