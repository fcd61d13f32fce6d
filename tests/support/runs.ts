// What the tests of runs read and set up again and again.
import { execFileSync } from "node:child_process";
import { Agent, type AgentOptions } from "./agent.ts";
import type { Home } from "./home.ts";

export const SECRET = "Only mine to read";

/** Each card's handle, with its activity if it is awake and else its state. */
export async function team(home: Home, env = {}) {
  const { peers } = await home.ok(["roster"], { env });
  const states: Record<string, string> = {};
  for (const { handles, activity, state } of peers) states[handles[0]] = activity ?? state;
  return states;
}

export function countEvents(home: Home, kind: string): number {
  return home.sql(`SELECT count(*) AS n FROM events WHERE kind = '${kind}'`)[0].n;
}

/** A whole run that leaves a private note. Returns what it was told at its start. */
export async function visit(home: Home, cwd: string, options: Partial<AgentOptions> = {}) {
  const agent = await Agent.start(home, { cwd, ...options });
  const view = await agent.boot();
  await agent.json(["record", SECRET, "--kind", "note", "--private"]);
  await agent.end();
  await agent.exit();
  return view;
}

/** The variables under which a program's clock is ahead by `span`, such as `60h`. */
export function later(span: string) {
  const library = execFileSync("faketime", ["-f", "+0", "printenv", "LD_PRELOAD"]);
  return { LD_PRELOAD: library.toString().trim(), FAKETIME: `+${span}` };
}

/** Bubblewrap, with every file in reach and process ids of its own. */
export const OWN_PROCESSES = [
  ...["bwrap", "--unshare-user", "--unshare-pid", "--die-with-parent"],
  ...["--dev-bind", "/", "/", "--proc", "/proc"],
];
