// Writes down what a person sees at the terminal, in a form that is the same on every run.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { CLI, type Home, type RunOptions } from "./home.ts";
import { until } from "./until.ts";

/** An hour after the last event of the stored home that the snapshots read. */
const START = Date.parse("2026-12-29T12:00:00Z");

const ESCAPE = "\x1b";
const STYLE_CODE = new RegExp(`${ESCAPE}\\[(\\d+)m`, "g");
const STYLES: Record<string, string> = {
  "0": "/",
  "1": "bold",
  "2": "dim",
  "4": "underline",
  "31": "red",
  "32": "green",
  "33": "yellow",
};

/** Commands and their output. It stops the clock of every program that `home` starts. */
export class Transcript {
  private readonly home: Home;
  private readonly entries: string[] = [];
  private now = START;

  constructor(home: Home) {
    this.home = home;
    const library = execFileSync("faketime", ["-f", "+0", "printenv", "LD_PRELOAD"]);
    Object.assign(home.env, {
      LD_PRELOAD: library.toString().trim(),
      // Timeouts must still run out, and files keep their real times.
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
      NO_FAKE_STAT: "1",
    });
    this.setClock();
  }

  /** Moves the clock on. */
  skipMinutes(minutes: number) {
    this.now += minutes * 60_000;
    this.setClock();
    this.entries.push(`# ${minutes} min later\n`);
  }

  /** Runs one command, typed with quotes as in a shell, and returns its standard output. */
  async run(line: string, options: RunOptions = {}) {
    const words = [...line.matchAll(/'([^']*)'|"([^"]*)"|\S+/g)];
    const args = words.map(([bare, single, double]) => single ?? double ?? bare);
    const { status, stdout, stderr } = await this.home.run(args, options);
    const token = options.token ? `WAKELINE_TOKEN=${options.token} ` : "";
    const diagnostics = stderr ? `[stderr]\n${stderr}` : "";
    this.add(`${token}wakeline ${line}`, stdout + diagnostics, status);
    return stdout;
  }

  /** Runs each command in turn. */
  async runAll(lines: string[], options: RunOptions = {}) {
    for (const line of lines) await this.run(line, options);
  }

  /** Runs a command that wakes a peer, and returns the options that act as that peer. */
  async wake(line: string) {
    const token = /wl_\S+/.exec(await this.run(line));
    if (!token) throw new Error(`No token was given:\n${this.entries.at(-1)}`);
    return { token: token[0] };
  }

  /** Runs a command in a terminal, and types `answer` when it asks. */
  async answer(line: string, answer: string) {
    const terminal = this.home.start("script", ["-qec", `"$CLI" ${line}`, "/dev/null"], {
      env: { CLI, NO_COLOR: "1" },
    });
    let shown = "";
    terminal.stdout!.setEncoding("utf8").on("data", (chunk) => (shown += chunk));
    await until("the question", () => /Type yes.*\r\n/.test(shown));
    terminal.stdin!.write(`${answer}\n`);
    const [status] = await once(terminal, "close");
    this.add(`wakeline ${line}  # in a terminal`, shown.replaceAll("\r\n", "\n"), status);
  }

  /** Everything so far, with stand-ins for what differs from run to run. */
  text() {
    const ids: string[] = [];
    const numbered = (id: string) => {
      if (!ids.includes(id)) ids.push(id);
      return String(ids.indexOf(id) + 1).padStart(id.length, "0");
    };
    // Stand-ins for ids and hashes are as long as the originals, so that columns stay aligned.
    return this.entries
      .join("\n")
      .replaceAll(CLI, "/bin/wakeline")
      .replaceAll(this.home.root, "/scratch")
      .replaceAll(/\/tmp\/wakeline-test-\w+/g, "/stored")
      .replaceAll(/127\.0\.0\.1:\d+/g, "127.0.0.1:PORT")
      .replaceAll(/(?<=Git +version ).*/g, "VERSION")
      .replaceAll(/wl_[\w-]{16,}/g, "wl_TOKEN")
      .replaceAll(/\b[0-9a-f]{7,}\b/g, (hash) => "x".repeat(hash.length))
      .replaceAll(/p_\w+\+p_\w+/g, "PEER+PEER") // A link's id orders its two random ids.
      .replaceAll(/(?<=\b[a-z]_)[0-9a-f]{8,}\b/g, numbered)
      .replaceAll(STYLE_CODE, (_, code) => `‹${STYLES[code]}›`);
  }

  private add(command: string, output: string, status: number | null) {
    const ending = status === 0 ? "" : `[exit ${status}]\n`;
    this.entries.push(`$ ${command}\n${output}${ending}`);
  }

  private setClock() {
    const time = new Date(this.now).toISOString().slice(0, 19).replace("T", " ");
    Object.assign(this.home.env, { FAKETIME: time });
  }
}
