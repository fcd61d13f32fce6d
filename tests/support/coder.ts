import { Agent, type AgentOptions } from "./agent.ts";
import type { Home } from "./home.ts";

const SHELL_TOOLS = {
  "claude-code": { after: "PostToolUse", name: "Bash" },
  codex: { after: "PostToolUse", name: "Bash" },
  gemini: { after: "AfterTool", name: "run_shell_command" },
  cursor: { after: "postToolUse", name: "Shell" },
};

/** A shell command that commits one new file, which is named after the subject. */
export function commitCommand(subject: string) {
  const file = `${subject.replaceAll(" ", "-")}.txt`;
  return `echo '${subject}' > ${file} && git add ${file} && git commit -qm '${subject}'`;
}

/** An agent that works through its shell tool, under Ada's Git name as agents do. */
export class Coder {
  readonly agent: Agent;
  readonly name: string;
  private readonly tool: (typeof SHELL_TOOLS)[keyof typeof SHELL_TOOLS];

  private constructor(agent: Agent, name: string, harness: keyof typeof SHELL_TOOLS) {
    this.agent = agent;
    this.name = name;
    this.tool = SHELL_TOOLS[harness];
  }

  /** Starts the agent as the peer `name`. It has sent no hook yet. */
  static async start(home: Home, name: string, cwd: string, options: Partial<AgentOptions> = {}) {
    const env = {
      GIT_AUTHOR_NAME: "Ada",
      GIT_AUTHOR_EMAIL: "ada@example.com",
      GIT_COMMITTER_NAME: "Ada",
      GIT_COMMITTER_EMAIL: "ada@example.com",
      ...options.env,
    };
    const agent = await Agent.start(home, { cwd, args: ["--peer", name], ...options, env });
    return new Coder(agent, name, (options.harness ?? "claude-code") as keyof typeof SHELL_TOOLS);
  }

  /** Starts the agent, and gives it its first prompt. */
  static async inTurn(home: Home, name: string, cwd: string, options: Partial<AgentOptions> = {}) {
    const coder = await Coder.start(home, name, cwd, options);
    await coder.agent.boot();
    await coder.agent.prompt();
    return coder;
  }

  /** One whole tool call. */
  async shell(command: string) {
    await this.begin(command);
    await this.report(command);
  }

  commit = (subject: string) => this.shell(commitCommand(subject));

  /** Runs a tool call's command, and leaves its hook for later. */
  async begin(command: string) {
    const { status, stderr } = await this.agent.exec("sh", ["-c", command]);
    if (status !== 0) throw new Error(`${command} exited with ${status}\n${stderr}`);
  }

  /** Sends the hook that ends a tool call. */
  async report(command: string, input = {}) {
    const tool_input = { command, ...input };
    await this.agent.hook(this.tool.after, { tool_name: this.tool.name, tool_input });
  }
}

/** The subjects of each peer's deeds, sorted, with "(dropped)" after those that were. */
export async function credit(home: Home) {
  const subjects: Record<string, string[]> = {};
  for (const peer of (await home.ok(["roster", "--limit", "200"])).peers) {
    if (peer.deeds === 0) continue;
    const { deeds } = await home.ok(["deeds", peer.id, "--limit", "200"]);
    const texts = deeds.map((deed: any) => (deed.dropped ? `${deed.text} (dropped)` : deed.text));
    subjects[peer.name] = texts.toSorted();
  }
  return subjects;
}

/** Like `credit`, after an import of each of these trees. */
export async function creditAfterImport(home: Home, ...trees: { path: string }[]) {
  for (const tree of trees) await home.ok(["import", "git", tree.path]);
  return credit(home);
}
