import { type ChildProcess, execFileSync, spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { binary } from "../../scripts/lib/build.js";
import { Repository } from "./repository.ts";
import { until } from "./until.ts";
import { Window, type WindowOptions } from "./window.ts";

export const CLI = binary("wakeline");

export interface RunOptions {
  token?: string;
  input?: string | Buffer;
  cwd?: string;
  env?: Record<string, string | undefined>;
}

/** A scratch Wakeline home under a scratch HOME. Its programs see nothing of the real user. */
export class Home {
  /** The folder that holds everything of this test. */
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "wakeline-test-")));
  /** The Wakeline home itself, which does not exist until first use. */
  readonly path = join(this.root, "home");
  readonly env = {
    PATH: [dirname(CLI), process.env.PATH].join(delimiter),
    HOME: this.folder("user"),
    USER: "operator",
    LANG: "C.UTF-8",
    TZ: "UTC",
    GIT_CONFIG_NOSYSTEM: "1",
    WAKELINE_HOME: this.path,
    // On a busy machine, a server may take longer than an agent usually waits.
    WAKELINE_PATIENCE: "30s",
  };
  private readonly children = new Set<ChildProcess>();

  /** Runs the CLI and returns its status and output, whatever they are. */
  async run(args: string[], options: RunOptions = {}) {
    const child = this.spawn(args, options);
    // A command may exit without reading its input.
    child.stdin!.on("error", () => {}).end(options.input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout!),
      text(child.stderr!),
      once(child, "close"),
    ]);
    return { status: status as number | null, stdout, stderr };
  }

  /** The whole receipt of a command that must succeed. */
  async receipt(args: string[], options?: RunOptions): Promise<any> {
    return this.json(args, options, 0);
  }

  /** The `data` of a command that must succeed. */
  async ok(args: string[], options?: RunOptions): Promise<any> {
    return (await this.receipt(args, options)).data;
  }

  /** The `error` of a command that must be refused with status 1. */
  async refused(args: string[], options?: RunOptions): Promise<any> {
    return (await this.json(args, options, 1)).error;
  }

  /** Starts the CLI and leaves it running. */
  spawn(args: string[], { token, cwd, env }: RunOptions = {}) {
    return this.start(CLI, args, { cwd, env: { WAKELINE_TOKEN: token, ...env } });
  }

  /** Starts any program in its own process group, which `dispose` ends. */
  start(program: string, args: string[], options: SpawnOptions = {}) {
    const child = spawn(program, args, {
      ...options,
      cwd: options.cwd ?? this.root,
      env: { ...this.env, ...options.env },
      detached: true,
    });
    child.on("spawn", () => this.children.add(child)).on("exit", () => this.children.delete(child));
    return child;
  }

  /** Runs SQL on the trail from outside, with the sqlite3 program. */
  sql(statement: string): any[] {
    const args = ["-json", "-cmd", ".timeout 30000", join(this.path, "trail.sqlite"), statement];
    const options = { env: this.env, encoding: "utf8", maxBuffer: Infinity } as const;
    return JSON.parse(execFileSync("sqlite3", args, options) || "[]");
  }

  /** Writes a file under the scratch root, and returns its path. */
  file(name: string, content: string | Buffer) {
    this.folder(dirname(name));
    const path = join(this.root, name);
    writeFileSync(path, content);
    return path;
  }

  folder(name: string) {
    const path = join(this.root, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  /** A new, empty Git repository on `main`. */
  repository(name = "project") {
    const repository = new Repository(this.folder(name), this.env);
    repository.git("init", "--quiet", "--initial-branch=main");
    return repository;
  }

  /** Opens the real desktop app on this home. */
  openWindow(options?: WindowOptions) {
    return Window.open(this, options);
  }

  async dispose() {
    for (const child of [...this.children].reverse()) await this.stop(child);
    // A hook's follow-up outlives its agent, and may add a file meanwhile.
    await until("the scratch folder to go", () => {
      rmSync(this.root, { recursive: true, force: true });
      return true;
    });
  }

  /** Ends the process group of a child, by force if it does not go when asked. */
  async stop(child: ChildProcess) {
    if (!this.children.has(child)) return;
    const force = setTimeout(() => process.kill(-child.pid!, "SIGKILL"), 3000);
    process.kill(-child.pid!, "SIGTERM");
    await once(child, "exit");
    clearTimeout(force);
  }

  private async json(args: string[], options: RunOptions | undefined, expected: number) {
    const { status, stdout, stderr } = await this.run(["--json", ...args], options);
    if (status === expected) return JSON.parse(stdout);
    throw new Error(`wakeline ${args.join(" ")} exited with ${status}\n${stdout}${stderr}`);
  }
}
