// Hook payloads that tell of the work, in the shapes that the real agents send.
import { Agent, type AgentOptions } from "./agent.ts";
import type { Home } from "./home.ts";

export const shell = (command: string) => ({ tool_name: "Bash", tool_input: { command } });

export const edit = (file_path: string) => ({ tool_name: "Edit", tool_input: { file_path } });

export function asking(question: string, ...labels: string[]) {
  const questions = [{ question, options: labels.map((label) => ({ label })) }];
  return { tool_name: "AskUserQuestion", tool_input: { questions } };
}

/** Codex's plan, from each step's status by its text. */
export function planning(steps: Record<string, string>) {
  const plan = Object.entries(steps).map(([step, status]) => ({ step, status }));
  return { tool_name: "update_plan", tool_input: { plan } };
}

export const keepText = (home: Home) => home.ok(["config", "set", "keep_text", "true"]);

/** Starts a run of this peer in a home that keeps text. `told` is its self-view. */
export async function talker(home: Home, peer: string, options: Partial<AgentOptions> = {}) {
  await keepText(home);
  const cwd = options.cwd ?? home.folder(peer);
  const agent = await Agent.start(home, { cwd, args: ["--peer", peer], ...options });
  return Object.assign(agent, {
    told: (await agent.boot())!,
    card: () => home.ok(["peer", "show", peer]),
  });
}
