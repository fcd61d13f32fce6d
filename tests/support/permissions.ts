// A permission request, from an agent's hook to the window.
import type { Agent } from "./agent.ts";
import { until } from "./until.ts";
import type { Window } from "./window.ts";

/** Resolves to the hook's decision, or to undefined for none, once the hook has returned. */
export async function askPermission(agent: Agent, command: string, fields = {}, env = {}) {
  const request = { tool_name: "Bash", tool_input: { command }, ...fields };
  const answer = await agent.answer("PermissionRequest", request, env);
  return answer.hookSpecificOutput?.decision.behavior as "allow" | "deny" | undefined;
}

/** Waits until the window holds this many requests. */
export function requestsIn(window: Window, count = 1): Promise<any[]> {
  return until(`${count} requests in the window`, async () => {
    const requests = await window.invoke("permission_requests");
    return requests.length === count && requests;
  });
}
