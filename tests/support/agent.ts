import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { ReadBuffer, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { CLI, type Home } from "./home.ts";
import { Mcp } from "./mcp.ts";
import { hookCommands } from "./settings.ts";

const CLAUDE = {
  start: "SessionStart",
  prompt: "UserPromptSubmit",
  stop: "Stop",
  end: "SessionEnd",
};

/** Each harness's hooks file and event names, from its documentation. */
export const HARNESSES = {
  "claude-code": { ...CLAUDE, file: ".claude/settings.json" },
  codex: { ...CLAUDE, file: ".codex/hooks.json" },
  gemini: { ...CLAUDE, prompt: "BeforeAgent", stop: "AfterAgent", file: ".gemini/settings.json" },
  cursor: {
    start: "sessionStart",
    prompt: "beforeSubmitPrompt",
    stop: "stop",
    end: "sessionEnd",
    file: ".cursor/hooks.json",
  },
};

export interface AgentOptions {
  cwd: string;
  harness?: keyof typeof HARNESSES;
  /** Added to `hook` and `mcp`, such as `["--peer", "heron"]`. */
  args?: string[];
  /** Runs the hook commands that `connect` wrote, through a shell and at once, as a harness does. */
  connected?: boolean;
  env?: Variables;
  /** The command line that its process shows, such as `["codex", "app-server"]`. */
  looksLike?: string[];
  /** A command that it runs under, such as a sandbox. */
  under?: string[];
}

type Variables = Record<string, string | undefined>;

interface ExecOptions {
  input?: string;
  cwd?: string;
  /** Added to the harness's own. */
  env?: Variables;
}

type Listener = (message: any) => void;

/** A coding agent's run, played by a real process that sends documented payloads. */
export class Agent {
  session = crypto.randomUUID();
  private readonly home: Home;
  private readonly options: AgentOptions;
  private readonly harness: keyof typeof HARNESSES;
  private readonly process: ChildProcess;
  private readonly listeners: Listener[] = [];

  private constructor(home: Home, options: AgentOptions) {
    this.home = home;
    this.options = options;
    this.harness = options.harness ?? "claude-code";
    const [argv0, ...shown] = options.looksLike ?? [];
    const harness = [process.execPath, join(import.meta.dirname, "harness.js"), ...shown];
    const [program, ...args] = [...(options.under ?? []), ...harness];
    this.process = home.start(program, args, {
      argv0,
      cwd: options.cwd,
      env: options.env,
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.process.on("message", (message: any) => this.listeners[message.id](message));
  }

  static async start(home: Home, options: AgentOptions) {
    const agent = new Agent(home, options);
    await once(agent.process, "spawn");
    return agent;
  }

  get pid() {
    return this.process.pid!;
  }

  /** Writes Claude Code's status file. It is found from a transcript in `claude/projects/NAME`. */
  reportStatus(status: string, sessionId: string = this.session) {
    const reported = { sessionId, status, statusUpdatedAt: Date.now() };
    this.home.file(`claude/sessions/${this.pid}.json`, JSON.stringify(reported));
  }

  /** Each of these fires one hook, and returns what it adds to the agent's context. */
  boot = (fields = {}) =>
    this.hook(HARNESSES[this.harness].start, { source: "startup", ...fields });
  prompt = (fields = {}) =>
    this.hook(HARNESSES[this.harness].prompt, { prompt: "Go on", ...fields });
  stop = (fields = {}) => this.hook(HARNESSES[this.harness].stop, fields);
  end = (fields = {}) => this.hook(HARNESSES[this.harness].end, { reason: "other", ...fields });

  /** What a hook gets on standard input. */
  payload(event: string, fields = {}) {
    const { cwd } = this.options;
    const place =
      this.harness === "cursor"
        ? { conversation_id: this.session, workspace_roots: [cwd] }
        : { session_id: this.session, cwd };
    return JSON.stringify({ hook_event_name: event, ...place, ...fields });
  }

  /** Fires one hook, and returns its whole answer. */
  async answer(event: string, fields = {}, env: Variables = {}) {
    const args = ["hook", this.harness, ...(this.options.args ?? [])];
    return JSON.parse((await this.run(args, { input: this.payload(event, fields), env })).stdout);
  }

  async hook(event: string, fields = {}): Promise<string | undefined> {
    const { cwd, args = [], connected } = this.options;
    const input = this.payload(event, fields);
    const commands = connected ? hookCommands(this.home, this.harness, cwd, event) : [];
    const running = connected
      ? commands.map((command) => this.exec("sh", ["-c", command], { input }))
      : [this.run(["hook", this.harness, ...args], { input })];
    const contexts: string[] = [];
    for (const { status, stdout, stderr } of await Promise.all(running)) {
      if (status !== 0) throw new Error(`The hook ${event} exited with ${status}\n${stderr}`);
      const answer = JSON.parse(stdout);
      const context = answer.additional_context ?? answer.hookSpecificOutput?.additionalContext;
      if (context !== undefined) contexts.push(context);
    }
    return contexts.length > 0 ? contexts.join("\n") : undefined;
  }

  /** Runs the CLI inside this run, with no token. */
  run(args: string[], options: ExecOptions = {}) {
    return this.exec(CLI, args, options);
  }

  /** The receipt of a command inside this run: `data` or `error`. */
  async json(args: string[], options: ExecOptions = {}) {
    return JSON.parse((await this.run(["--json", ...args], options)).stdout);
  }

  exec(program: string, args: string[], { input, cwd, env }: ExecOptions = {}) {
    const result = { status: null as number | null, stdout: "", stderr: "" };
    return new Promise<typeof result>((resolve) => {
      const id = this.launch({ program, args, cwd, env }, ({ stream, text, closed, status }) => {
        if (stream) result[stream as "stdout" | "stderr"] += text;
        if (closed) resolve({ ...result, status });
      });
      this.process.send({ id, input, end: true });
    });
  }

  /** Starts an MCP server in this run, and connects the official client to it. */
  mcp({ command = CLI, args = ["mcp", ...(this.options.args ?? [])], env = {} } = {}) {
    const [mcp, buffer] = [new Mcp(), new ReadBuffer()];
    const id = this.launch({ program: command, args, env }, ({ pid, stream, text, closed }) => {
      if (pid) mcp.pid = pid;
      if (stream === "stderr") mcp.stderr += text;
      if (stream === "stdout") buffer.append(Buffer.from(text));
      for (let message; (message = buffer.readMessage());) transport.onmessage?.(message);
      if (closed) this.process.emit(`closed ${id}`);
    });
    const transport: Transport = {
      start: async () => {},
      send: async (message) => void this.process.send({ id, input: serializeMessage(message) }),
      close: async () => {
        this.process.send({ id, end: true });
        await once(this.process, `closed ${id}`);
      },
    };
    return mcp.connect(transport);
  }

  /** Kills the harness alone, with no warning to anything that it started. */
  async crash() {
    this.process.kill("SIGKILL");
    await once(this.process, "exit");
  }

  /** Has the harness exit by itself. */
  async exit() {
    this.process.disconnect();
    await once(this.process, "exit");
  }

  private launch(start: object, listener: Listener) {
    const id = this.listeners.push(listener) - 1;
    this.process.send({ id, start });
    return id;
  }
}
