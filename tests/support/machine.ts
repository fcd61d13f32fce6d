// Another machine, whose agents report to a server, and a line to that server which a test can cut.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import type { AgentOptions } from "./agent.ts";
import { Coder } from "./coder.ts";
import { Home } from "./home.ts";
import { project } from "./lanes.ts";
import type { Repository } from "./repository.ts";
import type { Server } from "./server.ts";

export class Machine {
  /** Its own scratch user. Nothing is ever to appear at `home.path`. */
  readonly home = new Home();
  readonly shop: Repository;

  /** It has a repository "shop", which is a clone of `origin` if that is given. */
  constructor(origin?: Repository) {
    onTestFinished(() => this.home.dispose());
    this.shop = origin ? this.home.repository("shop") : project(this.home, "shop");
    if (origin) this.shop.git("pull", "--quiet", origin.path, "main");
  }

  /** Connects Claude Code in the shop, with a new agent's key of this name. */
  async connect(server: Server, name: string, { url = server.url, args = [] as string[] } = {}) {
    const env = { WAKELINE_KEY: await server.key(name, "agent") };
    await this.home.ok(["connect", "claude-code", "--server", url, ...args], {
      cwd: this.shop.path,
      env,
    });
    return this;
  }

  /** An agent that runs the hooks that `connect` wrote. It has sent none yet. */
  coder(options: Partial<AgentOptions> = {}) {
    const cwd = options.cwd ?? this.shop.path;
    return Coder.start(this.home, "", cwd, { connected: true, args: [], ...options });
  }

  /** The files that it keeps for its servers. */
  files() {
    const folder = join(this.home.env.HOME, ".local/share/wakeline-servers");
    return (readdirSync(folder, { recursive: true }) as string[]).map((name) => join(folder, name));
  }

  queued() {
    return this.files().filter((file) => file.includes("/queue/")).length;
  }

  /** Waits until the couriers of its agents, which have exited, have done all that they will. */
  async couriersDone() {
    await expect
      .poll(() => this.files().filter((file) => /\/outbox\/\w+\//.test(file)))
      .toEqual([]);
  }

  /** Kills the couriers that its agents started, as a reboot would. */
  async killCouriers() {
    const killAll = () => {
      const couriers = readdirSync("/proc").filter((pid) => {
        try {
          const command = readFileSync(`/proc/${pid}/cmdline`, "utf8");
          return command.includes(`\0courier\0${this.home.root}/`) && process.kill(+pid, "SIGKILL");
        } catch {
          return false;
        }
      });
      return couriers.length;
    };
    await expect.poll(killAll).toBe(0);
  }
}

/** The texts of a peer's open claims, sorted. */
export async function claims(home: Home, peer: string): Promise<string[]> {
  const { claims } = await home.ok(["claim", "list", "--peer", peer]);
  return claims.map((claim) => claim.text).sort();
}

/** A relay on loopback. It can be slow, or lose whole requests, or only their answers, and then hangs up. */
export class Line {
  state: "open" | "cut" | "losing answers" = "open";
  url = "";
  /** How long each request is held on its way, in milliseconds. */
  delay = 0;

  static async to(server: Server) {
    const line = new Line();
    const sockets = new Set<Socket>();
    const relay = createServer((near) => {
      const far = connect(Number(new URL(server.url).port), "127.0.0.1");
      const pass = (bytes: Buffer) => (line.state === "cut" ? near.destroy() : far.write(bytes));
      near.on("data", (bytes) => (line.delay ? setTimeout(pass, line.delay, bytes) : pass(bytes)));
      far.on("data", (bytes) => (line.state === "open" ? near.write(bytes) : near.destroy()));
      for (const socket of [near, far]) {
        sockets.add(socket);
        socket.on("error", () => {}).on("close", () => [near, far].forEach((end) => end.destroy()));
      }
    });
    await once(relay.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => {
      relay.close();
      for (const socket of sockets) socket.destroy();
    });
    line.url = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;
    return line;
  }

  mend() {
    this.state = "open";
  }
}
