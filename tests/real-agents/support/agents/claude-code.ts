import { FAKE_KEY } from "../model.ts";
import { otherHooks } from "../other-hook.ts";
import { type Agent, choice } from "./agent.ts";

const COMMAND = ["claude", "--model", "claude-opus-5-6", "--permission-mode", "manual"];
const hooks = { afterTool: "PostToolUse", endOfTurn: "Stop", permission: "PermissionRequest" };
const shell = (command: string) => ({ tool: "Bash", args: { command } });

export const claudeCode: Agent = {
  harness: "claude-code",
  engine: /claude-opus-5-6/,

  setUp(box) {
    box.env.ANTHROPIC_BASE_URL = box.model.url;
    box.env.ANTHROPIC_API_KEY = FAKE_KEY;
    box.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = "1";
    box.write(".claude.json", {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [FAKE_KEY.slice(-20)] },
      projects: { [box.repository]: { hasTrustDialogAccepted: true } },
    });
    box.write(".claude/settings.json", {
      hooks: otherHooks(box, Object.values(hooks)),
      // The user's yes to a server in a project's `.mcp.json`. It allows none of its tools.
      enabledMcpjsonServers: ["wakeline"],
      prefersReducedMotion: true,
    });
  },

  headless: (prompt, args) => [...COMMAND, "-p", prompt, ...args],
  terminal: COMMAND,
  args: {
    allowAll: ["--allowedTools", "Bash mcp__wakeline"],
    resume: ["--continue"],
    worktree: ["--worktree", "gift"],
  },
  guardsMcp: true,

  // It knows MCP tools only by name, until a search loads them.
  mcp: (tool, args) => [
    { tool: "ToolSearch", args: { query: `select:mcp__wakeline__${tool}` } },
    { tool: `mcp__wakeline__${tool}`, args },
  ],
  shell,
  askedShell: shell,
  ask: (question) => ({
    tool: "AskUserQuestion",
    args: { questions: [{ ...choice(question), multiSelect: false }] },
  }),
  backgroundShell: (command) => ({ tool: "Bash", args: { command, run_in_background: true } }),

  screens: { ready: /for shortcuts/, busy: /esc to interrupt/, permission: /Do you want/ },
  compaction: { command: "/compact", done: /Compacted/ },
  hooks,
};
