// Made-up logs of coding agents, in a test's own HOME.
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Home } from "./home.ts";

function append(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, text);
}

export interface Answer {
  at?: string;
  model?: string;
  branch?: string;
  text?: string;
  /** It calls the shell, in place of saying anything. */
  command?: string;
  /** Replaces parts of the usual usage. */
  usage?: object;
}

/** What a usual answer of Claude Opus 4.6 uses, and costs at its list prices. */
export const ANSWER = {
  input: 1000,
  cacheRead: 50_000,
  cacheWrite: 4000,
  output: 2000,
  cost: 0.12,
};

/** The figures of this many usual answers. */
export function answers(count: number) {
  return {
    input: count * ANSWER.input,
    cacheRead: count * ANSWER.cacheRead,
    cacheWrite: count * ANSWER.cacheWrite,
    output: count * ANSWER.output,
    cost: Number((count * ANSWER.cost).toFixed(6)),
  };
}

export class ClaudeLog {
  readonly path: string;
  private readonly session: string;
  private readonly cwd: string;

  constructor(home: Home, session: string, cwd: string) {
    this.path = join(home.env.HOME, ".claude/projects/project", `${session}.jsonl`);
    this.session = session;
    this.cwd = cwd;
  }

  prompt(content: string, timestamp = "2026-02-03T11:59:00Z") {
    append(this.path, `${JSON.stringify({ type: "user", timestamp, message: { content } })}\n`);
    return this;
  }

  answer(id: string, options: Answer = {}) {
    const { at = "2026-02-03T12:00:00Z", text = "What was said", command } = options;
    const { model, branch, usage } = options;
    const call = { type: "tool_use", name: "Bash", input: { command } };
    const message = {
      id,
      model: model ?? "claude-opus-4-6",
      content: [command ? call : { type: "text", text }],
      usage: {
        input_tokens: ANSWER.input,
        cache_read_input_tokens: ANSWER.cacheRead,
        cache_creation_input_tokens: ANSWER.cacheWrite,
        cache_creation: { ephemeral_1h_input_tokens: ANSWER.cacheWrite },
        output_tokens: ANSWER.output,
        ...usage,
      },
    };
    const place = { sessionId: this.session, cwd: this.cwd, gitBranch: branch ?? "main" };
    append(
      this.path,
      `${JSON.stringify({ type: "assistant", timestamp: at, ...place, message })}\n`,
    );
    return this;
  }

  /** Adds half a record, as a failed write leaves it. */
  tear() {
    append(this.path, '{"type":"assistant","mess\n');
    return this;
  }
}

/** A session of one response, whose request had `input` tokens and whose answer had 1,000. */
export function codexLog(home: Home, session: string, cwd: string, at: string, input = 100_000) {
  const usage = { input_tokens: input, cached_input_tokens: 0, output_tokens: 1000 };
  const records = [
    { type: "session_meta", payload: { id: session, cwd, git: { branch: "queue" } } },
    { type: "turn_context", payload: { turn_id: session, model: "gpt-5.4" } },
    { type: "token_usage_record", payload: { response_id: "resp_1", usage } },
  ];
  const lines = records.map((record) => `${JSON.stringify({ timestamp: at, ...record })}\n`);
  append(join(home.env.HOME, `.codex/sessions/rollout-${session}.jsonl`), lines.join(""));
}
