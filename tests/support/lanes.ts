import type { Home } from "./home.ts";
import type { Repository } from "./repository.ts";

/** Twenty lines, so that two branches can change one file without a conflict. */
export function lines(changes: Record<number, string> = {}) {
  return Array.from({ length: 20 }, (_, index) => `${changes[index] ?? `line ${index}`}\n`).join(
    "",
  );
}

/** A repository with one commit, of `shared.txt`. */
export function project(home: Home, name = "project") {
  const main = home.repository(name);
  main.commit({ message: "Start", files: { "shared.txt": lines() } });
  return main;
}

/** A peer that works in one work tree, woken from the CLI. */
export class Lane {
  token = "";
  readonly handle: string;
  readonly tree: Repository;
  private readonly home: Home;

  private constructor(home: Home, handle: string, tree: Repository) {
    this.home = home;
    this.handle = handle;
    this.tree = tree;
  }

  /** Adds the peer and wakes it in `tree`. `flags` go to `wake`. */
  static async open(home: Home, handle: string, tree: Repository, ...flags: string[]) {
    const lane = new Lane(home, handle, tree);
    await home.ok(["peer", "add", handle]);
    await lane.wake(...flags);
    return lane;
  }

  async wake(...flags: string[]) {
    const wake = ["wake", this.handle, "--worktree", this.tree.path, ...flags];
    this.token = (await this.home.ok(wake)).token;
  }

  as = (...args: string[]) => this.home.ok(args, { token: this.token });
  sleep = () => this.as("sleep");

  /** Reads its work tree, as the end of a turn does, and returns its open claims by aspect. */
  async survey() {
    return byAspect((await this.home.ok(["survey", this.handle])).claims);
  }

  /** Its open claims by aspect, after no more than a read. */
  async claims() {
    return byAspect((await this.home.ok(["claim", "list", "--peer", this.handle])).claims);
  }

  /** Its deeds by their text. */
  async deeds(): Promise<any[]> {
    const { deeds } = await this.home.ok(["deeds", this.handle]);
    return deeds.toSorted((a: any, b: any) => a.text.localeCompare(b.text));
  }

  async selfView(): Promise<string> {
    return (await this.home.ok(["self", this.handle])).text;
  }
}

function byAspect(claims: any[]): Record<string, any> {
  return Object.fromEntries(claims.map((claim) => [claim.aspect ?? "own", claim]));
}
