// Plays a coding agent through its real hooks, in its own dialect, and keeps a transcript.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Agent } from "../agent.ts";
import type { Home } from "../home.ts";
import { asking, planning, shell } from "../talk.ts";

export const DIALECTS = ["claude-code", "codex", "gemini"] as const;
type Dialect = (typeof DIALECTS)[number];

export class Player {
  /** Of all its runs, as plain text. */
  transcript = "";
  readonly dialect: Dialect;
  private readonly home: Home;
  private readonly cwd: string;
  private agent!: Agent;
  private log = "";

  constructor(home: Home, cwd: string, dialect: Dialect) {
    this.home = home;
    this.cwd = cwd;
    this.dialect = dialect;
  }

  /** Starts a run, and returns its self-view. */
  async start() {
    this.agent = await Agent.start(this.home, { cwd: this.cwd, harness: this.dialect });
    this.log = this.home.file(`logs/${this.agent.session}.jsonl`, "");
    return (await this.agent.boot({ transcript_path: this.log }))!;
  }

  crash = () => this.agent.crash();

  async quit() {
    await this.agent.end();
    await this.agent.exit();
  }

  /** Returns the self-view that follows it. Gemini CLI can be given that only at its next hook. */
  async compact() {
    if (this.dialect !== "gemini") return (await this.hook("SessionStart", { source: "compact" }))!;
    await this.hook("PreCompress", { trigger: "manual" });
    return (await this.hook("AfterTool", { tool_name: "update_topic" }))!;
  }

  async prompt(prompt: string) {
    this.transcript += `User: ${prompt}\n`;
    this.write({ type: "user", content: prompt });
    await this.agent.prompt({ prompt, transcript_path: this.log });
  }

  /** Words between two tool calls, which only the log has. */
  remark(text: string) {
    this.transcript += `Assistant: ${text}\n`;
    const content = [{ type: "text", text }];
    const rows = {
      "claude-code": { type: "assistant", message: { content } },
      codex: { type: "response_item", payload: { role: "assistant", content } },
      gemini: { type: "gemini", content: text },
    };
    this.write(rows[this.dialect]);
  }

  async answer(text: string) {
    this.remark(text);
    const field = this.dialect === "gemini" ? "prompt_response" : "last_assistant_message";
    await this.agent.stop({ [field]: text });
  }

  edit(file: string, diff: string) {
    const calls = {
      "claude-code": { tool_name: "Edit", tool_input: { file_path: join(this.cwd, file) } },
      codex: { tool_name: "apply_patch", tool_input: { command: `*** Update File: ${file}` } },
      gemini: { tool_name: "replace", tool_input: { file_path: join(this.cwd, file) } },
    };
    return this.called(calls[this.dialect], diff);
  }

  run(command: string, output: string) {
    const tool_name = this.dialect === "gemini" ? "run_shell_command" : "Bash";
    return this.called({ ...shell(command), tool_name }, output);
  }

  /** Each step's status, by its text. */
  plan(steps: Record<string, string>) {
    const todos = (field: string) =>
      Object.entries(steps).map(([text, status]) => ({ [field]: text, status }));
    const calls = {
      "claude-code": { tool_name: "TodoWrite", tool_input: { todos: todos("content") } },
      codex: planning(steps),
      gemini: { tool_name: "write_todos", tool_input: { todos: todos("description") } },
    };
    return this.called(calls[this.dialect], "Plan updated");
  }

  /** Makes a record, and returns its seq. */
  async record(text: string, kind: string): Promise<number> {
    this.transcript += `Tool: wakeline record --kind ${kind} ${text}\n`;
    return (await this.agent.json(["record", text, "--kind", kind])).data.seq;
  }

  async retire(seq: number) {
    this.transcript += `Tool: wakeline retire ${seq}\n`;
    await this.agent.json(["retire", String(seq)]);
  }

  async askPermission(command: string) {
    this.transcript += `Tool, waiting for permission: ${command}\n`;
    if (this.dialect !== "gemini") return this.hook("PermissionRequest", shell(command));
    const details = { type: "exec", command };
    return this.hook("Notification", { notification_type: "ToolPermission", details });
  }

  async askQuestion(question: string) {
    this.transcript += `Tool, waiting for an answer: ${question}\n`;
    const [event, tool_name] = {
      "claude-code": ["PermissionRequest", "AskUserQuestion"],
      codex: ["PreToolUse", "request_user_input"],
      gemini: ["BeforeTool", "ask_user"],
    }[this.dialect];
    await this.hook(event, { ...asking(question), tool_name });
  }

  async fail(message: string) {
    this.transcript += `Error: ${message}\n`;
    if (this.dialect === "claude-code") {
      await this.hook("StopFailure", { error: "unknown", last_assistant_message: message });
    } else if (this.dialect === "gemini") {
      this.write({ type: "error", content: message });
      await this.hook("AfterAgent", { prompt_response: "[no response text]" });
    } else {
      this.write({ type: "event_msg", payload: { type: "task_complete", error: { message } } });
      // Codex sends no hook. An open window would read its log, and so does any command.
      await this.home.ok(["roster"]);
    }
  }

  private async called(call: { tool_name: string; tool_input: object }, output: string) {
    this.transcript += `Tool: ${call.tool_name} ${JSON.stringify(call.tool_input)}\n${output}\n`;
    await this.hook(this.dialect === "gemini" ? "AfterTool" : "PostToolUse", call);
  }

  private hook(event: string, fields: object) {
    return this.agent.hook(event, { transcript_path: this.log, ...fields });
  }

  private write(row: object) {
    appendFileSync(this.log, `${JSON.stringify({ timestamp: new Date(), ...row })}\n`);
  }
}
