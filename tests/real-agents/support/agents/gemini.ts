import { FAKE_KEY } from "../model.ts";
import { otherHooks } from "../other-hook.ts";
import { type Agent, choice } from "./agent.ts";

const hooks = { afterTool: "AfterTool", endOfTurn: "AfterAgent" };
const shell = (command: string) => ({ tool: "run_shell_command", args: { command } });

export const gemini: Agent = {
  harness: "gemini",
  engine: /gemini-\d/,

  setUp(box) {
    box.env.GOOGLE_GEMINI_BASE_URL = box.model.url;
    box.env.GEMINI_API_KEY = FAKE_KEY;
    box.write(".gemini/trustedFolders.json", { [box.repository]: "TRUST_FOLDER" });
    box.write(".gemini/settings.json", {
      hooks: otherHooks(box, Object.values(hooks)),
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      experimental: { worktrees: true },
      ui: { showSpinner: false },
    });
  },

  headless: (prompt, args) => ["gemini", ...args, "-p", prompt],
  terminal: ["gemini"],
  args: { allowAll: ["--yolo"], resume: ["--resume", "latest"], worktree: ["--worktree", "gift"] },
  guardsMcp: true,

  mcp: (tool, args) => [{ tool: `mcp_wakeline_${tool}`, args }],
  shell,
  askedShell: shell,
  ask: (question) => ({
    tool: "ask_user",
    args: { questions: [{ ...choice(question), type: "choice" }] },
  }),
  backgroundShell: (command) => ({
    tool: "run_shell_command",
    args: { command, is_background: true },
  }),

  screens: {
    ready: /Type your message/,
    busy: /esc to cancel|Executing Hook/i,
    permission: /Allow once/,
  },
  compaction: { command: "/compress", done: /history compressed/ },
  hooks,
};
