import { FAKE_KEY } from "../model.ts";
import { type Agent, choice } from "./agent.ts";

const shell = (command: string) => ({ tool: "bash", args: { command, description: "Work" } });

export const openCode: Agent = {
  harness: "opencode",
  engine: /demo-1/,

  setUp(box) {
    box.env.OPENCODE_DISABLE_AUTOUPDATE = "1";
    box.env.OPENCODE_DISABLE_MODELS_FETCH = "1";
    box.env.OPENCODE_DISABLE_DEFAULT_PLUGINS = "1";
    // Or its first start with a plugin retries an install for over a minute.
    box.env.npm_config_offline = "true";
    const options = { baseURL: `${box.model.url}/v1`, apiKey: FAKE_KEY };
    // OpenCode never compacts by itself for a model with no limit.
    const models = { "demo-1": { limit: { context: 200_000, output: 8000 } } };
    const scripted = { npm: "@ai-sdk/openai-compatible", options, models };
    box.write(".config/opencode/opencode.json", {
      model: "scripted/demo-1",
      provider: { scripted },
    });
  },

  headless: (prompt, args) => ["opencode", "run", ...args, prompt],
  terminal: ["env", 'OPENCODE_PERMISSION={"bash":"ask"}', "opencode"],
  args: { allowAll: [], resume: ["--continue"] },
  guardsMcp: false,

  mcp: (tool, args) => [{ tool: `wakeline_${tool}`, args }],
  shell,
  askedShell: shell,
  ask: (question) => ({ tool: "question", args: { questions: [choice(question)] } }),

  screens: {
    ready: /ctrl\+p commands/,
    busy: /esc (again to )?interrupt/,
    permission: /Allow once/,
  },
  // The summary's words tell nothing, since they are also the title. The time shows once it is over.
  compaction: { command: "/compact", done: /Compaction · demo-1 · \d/ },
};
