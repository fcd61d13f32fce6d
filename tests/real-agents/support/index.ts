import { test as base } from "vitest";
import type { Agent } from "./agents/agent.ts";
import { claudeCode } from "./agents/claude-code.ts";
import { codex } from "./agents/codex.ts";
import { gemini } from "./agents/gemini.ts";
import { openCode } from "./agents/opencode.ts";
import { Box, type RunOptions } from "./box.ts";
import type { Step } from "./wire.ts";

export { describe, expect } from "vitest";
export { gate } from "./gate.ts";
export { SUMMARY } from "./model.ts";
export { answerOnce } from "./other-hook.ts";
export { expectCard, expectCards, FINISHED, selfViews } from "./record.ts";
export { Terminal } from "./terminal.ts";
export { claudeCode, codex, gemini, openCode };

export const AGENTS = [claudeCode, codex, gemini, openCode];

/** vitest's `test` with a fresh `box`, which ends afterwards with all that ran in it. */
export const test = base.extend<{ box: Box }>({
  // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  box: async ({}, use) => {
    const box = await Box.open();
    await use(box);
    await box.close();
  },
});

/** Sets the agent up as its user had it, and then connects it in the shop, with no option. */
export async function connect(box: Box, agent: Agent) {
  agent.setUp(box);
  await box.wakeline("connect", agent.harness);
  await agent.trustHooks?.(box);
}

/** Runs one turn with no terminal, until the agent exits. */
export async function headless(
  box: Box,
  agent: Agent,
  steps: Step[],
  { args = [], ...options }: RunOptions & { args?: string[] } = {},
) {
  const turn = box.model.script(steps);
  await box.run(agent.headless(turn.prompt, args), options);
  return turn;
}

/** The steps in which the model records a commitment through MCP. */
export function commitTo(agent: Agent, text: string) {
  return agent.mcp("record", { text, kind: "commitment" });
}

export const COMMIT_THE_CART = "echo 1 >cart.js && git add cart.js && git commit -qm Cart";
