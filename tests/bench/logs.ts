// The logs' part of `npm run bench`: `import sessions` beside ccusage, on made-up logs.
import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../support/home.ts";
import { median, report } from "./report.ts";

const ROUNDS = 5;
const MEGABYTE = 1e6;
const START = Date.UTC(2026, 1, 1);
const TURNS = 6;
const CALLS = 8;
/** Most tools print little, and a few print much. */
const OUTPUT_BYTES = [200, 400, 700, 1000, 1300, 2000, 3500, 9000];

const words = (bytes: number) => 'a line of "output" from a tool\n'.repeat(bytes / 31);

function* claudeSession(id: string, cwd: string, time: () => string) {
  const line = (type: string, message: object, more = {}) => {
    const place = { sessionId: id, cwd, gitBranch: "main", version: "2.1.220" };
    return { type, message, uuid: crypto.randomUUID(), timestamp: time(), ...place, ...more };
  };
  const usage = { input_tokens: 5, cache_read_input_tokens: 40_000, output_tokens: 300 };
  const reply = (name: string, block: object) =>
    line(
      "assistant",
      { id: `msg_${id}_${name}`, model: "claude-opus-4-6", content: [block], usage },
      { requestId: `req_${id}_${name}` },
    );
  for (let turn = 0; turn < TURNS; turn++) {
    yield line("user", { content: `Fix part ${turn} of the queue. ${words(120)}` });
    for (let call = 0; call < CALLS; call++) {
      const [name, output] = [`${turn}_${call}`, words(OUTPUT_BYTES[call])];
      yield reply(name, { type: "thinking", thinking: words(500) });
      yield reply(name, { type: "tool_use", name: "Bash", input: { command: "cargo test" } });
      const content = [{ type: "tool_result", content: output }];
      yield line("user", { content }, { toolUseResult: { stdout: output } });
    }
    yield reply(`${turn}`, { type: "text", text: words(500) });
  }
}

function* codexSession(id: string, cwd: string, time: () => string) {
  const line = (type: string, payload: object) => ({ timestamp: time(), type, payload });
  const usage = (responses: number) => ({
    input_tokens: 40_000 * responses,
    cached_input_tokens: 39_000 * responses,
    output_tokens: 300 * responses,
    total_tokens: 40_300 * responses,
  });
  yield line("session_meta", { id, cwd, base_instructions: { text: words(14_000) } });
  let responses = 0;
  for (let turn = 0; turn < TURNS; turn++) {
    yield line("turn_context", { turn_id: `${id}_${turn}`, model: "gpt-5.4" });
    yield line("event_msg", { type: "user_message", message: `Fix part ${turn} of the queue` });
    for (let call = 0; call < CALLS; call++) {
      yield line("response_item", { type: "reasoning", encrypted_content: "5a".repeat(600) });
      yield line("response_item", { type: "function_call", name: "exec_command", arguments: "{}" });
      const info = { total_token_usage: usage(++responses), last_token_usage: usage(1) };
      yield line("event_msg", { type: "token_count", info });
      const output = words(OUTPUT_BYTES[call]);
      yield line("response_item", { type: "function_call_output", output });
    }
    yield line("event_msg", { type: "task_complete", last_agent_message: words(500) });
  }
}

/** Sessions of the two agents by turns, in five folders. Returns the output tokens in them. */
function writeLogs(user: string, bytes: number) {
  rmSync(user, { recursive: true, force: true });
  const folders = [".claude/projects/shop", ".codex/sessions/2026/02/01"];
  for (const folder of folders) mkdirSync(join(user, folder), { recursive: true });
  let [written, output, seconds] = [0, 0, 0];
  const time = () => new Date(START + 1000 * seconds++).toISOString();
  for (let session = 0; written < bytes; session++) {
    const [id, cwd] = [crypto.randomUUID(), join(user, `project-${session % 5}`)];
    mkdirSync(cwd, { recursive: true });
    const isClaude = session % 2 === 0;
    const lines = [...(isClaude ? claudeSession : codexSession)(id, cwd, time)];
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
    writeFileSync(
      join(user, folders[session % 2], `${isClaude ? "" : "rollout-"}${id}.jsonl`),
      text,
    );
    written += text.length;
    output += 300 * TURNS * (isClaude ? CALLS + 1 : CALLS);
  }
  return output;
}

/** With nothing but a scratch HOME, and no network. */
function timed(user: string, command: string[]) {
  const env = { HOME: user, PATH: process.env.PATH, WAKELINE_HOME: join(user, "wakeline") };
  const measured = ["-rn", "time", "--format=%U %S %M", ...command];
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync("unshare", measured, { env, encoding: "utf8" });
  const wall = performance.now() - started;
  if (status !== 0) throw new Error(`${command.join(" ")}: ${stderr}`);
  const [inUser, inSystem, kilobytes] = stderr.trim().split("\n").at(-1)!.split(" ").map(Number);
  return { cpu: 1000 * (inUser + inSystem), wall, memory: kilobytes / 1000, stdout };
}

function importAnew(user: string, output: number) {
  rmSync(join(user, "wakeline"), { recursive: true, force: true });
  const first = timed(user, [CLI, "import", "sessions"]);
  const second = timed(user, [CLI, "import", "sessions"]);
  const counted = JSON.parse(timed(user, [CLI, "--json", "usage"]).stdout).data.total.output;
  if (counted !== output) throw new Error(`${counted} output tokens were counted, of ${output}`);
  return { first, second };
}

export function measure(dir: string, ccusage: string) {
  const user = join(dir, "logs");
  const output = writeLogs(user, 200 * MEGABYTE);
  const rounds = Array.from({ length: ROUNDS }, () => ({
    ...importAnew(user, output),
    theirs: timed(user, [ccusage, "daily", "--offline", "--json"]),
  }));
  const middle = (pick: (round: (typeof rounds)[number]) => number) => median(rounds.map(pick));
  const work = "`import sessions`";
  const cpu = middle(({ first }) => first.cpu);
  report(`${work} of 200 MB, CPU`, cpu, "ms", 2, ["ccusage", middle(({ theirs }) => theirs.cpu)]);
  const again = middle(({ second }) => second.wall);
  report(`${work} again`, again, "ms", 0.05, ["the first", middle(({ first }) => first.wall)]);

  const { first: large } = importAnew(user, writeLogs(user, 2000 * MEGABYTE));
  report(`${work} of 2 GB, CPU`, large.cpu, "ms", 12.5, ["of a tenth", cpu]);
  report(`${work} of 2 GB, peak memory`, large.memory, "MB", 150);
  rmSync(user, { recursive: true });
}
