// A night with ten agents, each in a work tree of its own, and each left in another state.
import type { AgentOptions } from "./agent.ts";
import { Coder } from "./coder.ts";
import type { Home } from "./home.ts";
import { lines, project } from "./lanes.ts";
import type { Repository } from "./repository.ts";
import { later } from "./runs.ts";
import { ClaudeLog } from "./session-logs.ts";

export const TASKS = {
  swift: "Speed up the product list",
  heron: "Migrate orders to the new schema",
  tern: "Pick a retry policy for webhooks",
  egret: "Rewrite the install guide",
  plover: "Rank search results by recency",
  wren: "Export invoices as CSV",
  kite: "Fix the flaky checkout test",
  rook: "Upgrade the payment client",
  lark: "Add labels to the order list",
  dunlin: "Retry a failed sync",
};

export type Name = keyof typeof TASKS;

const CONFIG = `keep_text = true
[checks.tests]
command = "test ! -e Break-the-build.txt"
automatic = true
`;

export class Night {
  readonly shop: Repository;
  readonly coders = {} as Record<Name, Coder>;
  readonly trees = {} as Record<Name, Repository>;
  private readonly home: Home;

  private constructor(home: Home) {
    this.home = home;
    this.shop = project(home, "shop");
  }

  /** Each agent has had its task. Swift has sent nothing since, and that was 40 minutes ago. */
  static async begin(home: Home) {
    home.file("home/config.toml", CONFIG);
    const night = new Night(home);
    for (const name of Object.keys(TASKS) as Name[]) {
      const env = name === "swift" ? { ...later("0"), FAKETIME: "-40m" } : {};
      await night.start(name, { env });
    }
    await home.ok(["import", "git", night.shop.path]);
    return night;
  }

  agent = (name: Name) => this.coders[name].agent;

  /** Wren, Kite and Rook commit and finish: cleanly, with failing tests, and with a conflict. */
  async finishThree() {
    this.shop.commit({ files: { "Call-the-new-API.txt": "another way" } });
    const log = new ClaudeLog(this.home, this.agent("wren").session, this.trees.wren.path);
    log.answer("one", { at: new Date().toISOString() });
    await this.coders.wren.commit("Write the CSV");
    await this.agent("wren").stop({ last_assistant_message: "Done.", transcript_path: log.path });
    await this.coders.kite.commit("Break the build");
    await this.agent("kite").stop();
    await this.coders.rook.commit("Call the new API");
    await this.agent("rook").stop();
  }

  /** Lark and Dunlin change one file, and go on working. */
  async overlap() {
    for (const [name, line] of [
      ["lark", 2],
      ["dunlin", 17],
    ] as const) {
      this.trees[name].write({ "shared.txt": lines({ [line]: name }) });
      await this.home.ok(["survey", name]);
    }
  }

  /** Plover dies in mid-turn, with a commit and a draft. */
  async crash() {
    await this.coders.plover.commit("Index the dates");
    this.trees.plover.write({ "rank.txt": "half" });
    await this.agent("plover").crash();
  }

  hitRateLimit = () => this.agent("egret").hook("StopFailure", { error: "rate_limit" });

  ask = () =>
    this.agent("tern").stop({ last_assistant_message: "Retry for ever, or give up after a day?" });

  /** While a window is open, the hook may return only once the request is over. */
  needPermission = () =>
    this.agent("heron").hook("PermissionRequest", {
      tool_name: "Bash",
      tool_input: { command: "rm -rf db/migrations/old" },
    });

  private async start(name: Name, options: Partial<AgentOptions>) {
    this.trees[name] = this.shop.worktree(name);
    this.coders[name] = await Coder.start(this.home, name, this.trees[name].path, options);
    await this.agent(name).boot({ model: "claude-opus-4-6" });
    await this.agent(name).prompt({ prompt: TASKS[name] });
  }
}
