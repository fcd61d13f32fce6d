// A sealed machine for one test: a scratch home, a repository "shop", `wakeline`, and the agents.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, type Server } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { agentsFolder, sealed } from "../../../scripts/lib/sealed.js";
import { CLI } from "../../support/home.ts";
import { until } from "../../support/until.ts";
import { Model } from "./model.ts";

const INSIDE = fileURLToPath(new URL("inside.js", import.meta.url));

export interface RunOptions {
  /** The repository, unless given. */
  cwd?: string;
  env?: Record<string, string>;
}

interface Outcome {
  id: number;
  stdout: string;
  failure: string | null;
  listener: Server;
}

export class Box {
  /**
   * The same path inside and out, so that a window outside can follow the record's paths. It is
   * not under /tmp, where Codex's sandbox may write, which would hide faults.
   */
  readonly home = mkdtempSync("/var/tmp/wakeline-box-");
  readonly repository = join(this.home, "shop");
  readonly wakelineHome = join(this.home, ".local/share/wakeline");
  readonly model = new Model();
  /** What every program in the box is given, besides `PATH`. */
  readonly env: Record<string, string> = {
    HOME: this.home,
    USER: "operator",
    LANG: "C.UTF-8",
    SHELL: "/bin/bash",
    TERM: "xterm-256color",
  };
  private readonly inside: ChildProcess;
  private readonly running = new Map<number, (outcome: Outcome) => void>();
  private commands = 0;

  private constructor() {
    const args = sealed(this.home);
    args.push("--ro-bind", agentsFolder, "/opt/agents", "--ro-bind", CLI, "/opt/bin/wakeline");
    args.push("--ro-bind", INSIDE, "/opt/inside.mjs", "--setenv", "NODE_CHANNEL_FD", "3");
    this.inside = spawn("bwrap", [...args, "node", "/opt/inside.mjs"], {
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
  }

  static async open() {
    const box = new Box();
    const listener = await new Promise<Server>((resolve, reject) => {
      box.inside.once("message", (_, handle) => resolve(handle as Server));
      box.inside.once("exit", () => reject(new Error("bubblewrap could not make the box")));
    });
    box.model.serve(listener);
    box.inside.on("message", (outcome: Outcome, listener: Server) =>
      box.running.get(outcome.id)?.({ ...outcome, listener }),
    );

    box.write(".gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n");
    box.write("shop/src/shop.js", "export const shop = {};\n");
    await box.shell("git init -qb main && git add . && git commit -qm 'Start the shop'");
    return box;
  }

  /** Runs a program in the box to its end, and returns what it printed. It must succeed. */
  async run(command: string[], { cwd = this.repository, env }: RunOptions = {}) {
    const id = ++this.commands;
    const outcome = new Promise<Outcome>((resolve) => this.running.set(id, resolve));
    this.inside.send({ id, command, cwd, env: { ...this.env, ...env } });
    const { stdout, failure } = await outcome;
    this.running.delete(id);
    if (failure) throw new Error(failure);
    return stdout;
  }

  /** Lets the box reach one server on the test's loopback, and returns its address inside. */
  async reach(url: string) {
    const id = ++this.commands;
    const outcome = new Promise<Outcome>((resolve) => this.running.set(id, resolve));
    this.inside.send({ id });
    const { listener } = await outcome;
    listener.unref().on("connection", (near) => {
      const far = connect(Number(new URL(url).port), "127.0.0.1");
      near.on("error", () => far.destroy()).pipe(far);
      far.on("error", () => near.destroy()).pipe(near);
    });
    return `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  }

  shell(script: string) {
    return this.run(["bash", "-c", script]);
  }

  /** The `data` of a command that the operator runs, beside the agent. */
  async wakeline<Data>(...args: string[]): Promise<Data> {
    return JSON.parse(await this.run(["wakeline", "--json", ...args])).data;
  }

  /** Writes text, or anything else as JSON, to a file under the home. Returns its path. */
  write(name: string, content: string | object) {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
    return path;
  }

  /** Ends every process in the box. `WAKELINE_TEST_KEEP=1` keeps its home, for a look. */
  async close() {
    const exited = once(this.inside, "exit");
    this.inside.disconnect();
    await exited;
    this.model.close();
    if (process.env.WAKELINE_TEST_KEEP) {
      this.write("requests.jsonl", this.model.log.join("\n"));
      console.log(`Kept ${this.home}`);
      return;
    }
    await until("the scratch home to go", () => {
      rmSync(this.home, { recursive: true, force: true });
      return true;
    });
  }
}
