import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { FAKE_KEY } from "../model.ts";
import { otherHooks } from "../other-hook.ts";
import type { Step } from "../wire.ts";
import type { Agent } from "./agent.ts";

const hooks = { afterTool: "PostToolUse", endOfTurn: "Stop", permission: "PermissionRequest" };

/** This model has one tool, whose JavaScript calls the others. */
function call(tool: string, args: object) {
  return { tool: "exec", args: `text(await tools.${tool}(${JSON.stringify(args)}))` };
}

function together(...steps: Step[]) {
  const calls = steps.map(({ args }) => `(async () => ${args})()`);
  return { tool: "exec", args: `await Promise.all([${calls.join(", ")}])` };
}

/** Asks Codex's own server for the hooks that apply here. It would exit if its input closed. */
const LIST_HOOKS = `coproc codex app-server
echo '{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"id":2,"method":"hooks/list","params":{}}' >&"\${COPROC[1]}"
grep -m1 '^{"id":2,' <&"\${COPROC[0]}"`;

export const codex: Agent = {
  harness: "codex",
  engine: /gpt-6\.3-astra/,

  setUp(box) {
    box.env.FAKE_KEY = FAKE_KEY;
    box.write(".codex/hooks.json", { hooks: otherHooks(box, Object.values(hooks)) });
    box.write(
      ".codex/config.toml",
      `model = "gpt-6.3-astra"
model_provider = "scripted"
check_for_update_on_startup = false
disable_paste_burst = true
analytics.enabled = false
features.plugins = false # or each exit waits for a download
tui.animations = false

[model_providers.scripted]
name = "scripted"
base_url = "${box.model.url}/v1"
env_key = "FAKE_KEY"
wire_api = "responses"

[projects."${box.repository}"]
trust_level = "trusted"
`,
    );
  },

  /** Writes what "Trust all" writes in the UI. */
  async trustHooks(box) {
    const { result } = JSON.parse(await box.shell(LIST_HOOKS));
    for (const { key, currentHash } of result.data[0].hooks) {
      const trust = `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`;
      appendFileSync(join(box.home, ".codex/config.toml"), trust);
    }
  },

  headless: (prompt, args) => ["codex", "exec", ...args, prompt],
  terminal: ["codex"],
  args: {
    allowAll: ["--dangerously-bypass-approvals-and-sandbox"],
    resume: ["resume", "--last"],
    worktree: ["--worktree"],
    noDaemon: ["--no-daemon"],
  },
  guardsMcp: true,

  mcp: (tool, args) => [call(`mcp__wakeline__${tool}`, args)],
  shell: (cmd) => call("exec_command", { cmd }),
  askedShell: (cmd) =>
    call("exec_command", {
      cmd,
      sandbox_permissions: "require_escalated",
      justification: "May I?",
      yield_time_ms: 30_000,
    }),
  together,
  ask: (question) => ({ text: question }),
  backgroundShell: (cmd) => call("exec_command", { cmd, yield_time_ms: 250 }),

  screens: { ready: /GPT-6.* · /, busy: /esc to interrupt/, permission: /Yes, proceed/ },
  compaction: { command: "/compact", done: /Context compacted/ },
  hooks,
};
