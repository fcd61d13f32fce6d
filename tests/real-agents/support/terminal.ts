// An agent's terminal UI under tmux, used as a person would use it.
import { until } from "../../support/until.ts";
import type { Agent } from "./agents/agent.ts";
import type { Box, RunOptions } from "./box.ts";
import type { Turn } from "./model.ts";
import type { Step } from "./wire.ts";

/** A UI drops keys while it starts or changes screens, so a key with no effect is sent again. */
const RESEND_MS = 2000;

/** A key that is sent again too soon could answer the next prompt. */
const CAUTIOUS_RESEND_MS = 8000;

type Condition = () => boolean | Promise<boolean>;

let opened = 0;

export class Terminal {
  private readonly name = `terminal-${++opened}`;
  private readonly box: Box;
  private readonly agent: Agent;

  private constructor(box: Box, agent: Agent) {
    this.box = box;
    this.agent = agent;
  }

  static async open(box: Box, agent: Agent, args: string[] = [], { cwd, env }: RunOptions = {}) {
    const terminal = new Terminal(box, agent);
    // tmux gives each session the environment of the first, so a session's own goes through `env`.
    const variables = Object.entries(env ?? {}).map(([name, value]) => `${name}=${value}`);
    const session = ["new-session", "-d", "-s", terminal.name, "-x", "150", "-y", "50"];
    const command = ["env", ...variables, ...agent.terminal, ...args];
    await box.run(["tmux", ...session, ...command], { cwd });
    await terminal.waitFor(agent.screens.ready);
    return terminal;
  }

  screen() {
    return this.tmux("capture-pane", "-p");
  }

  async shows(wanted: string | RegExp) {
    const screen = await this.screen();
    return typeof wanted === "string" ? screen.includes(wanted) : wanted.test(screen);
  }

  waitFor(wanted: string | RegExp) {
    return this.until(`${wanted} on the screen`, () => this.shows(wanted));
  }

  /** Sends a prompt, and returns once the model has it. The model thinks until `release`. */
  async begin(steps: Step[] = []) {
    const turn = this.box.model.script(steps);
    turn.hold();
    await this.enter(turn.prompt, () => turn.requests.length > 0);
    return turn;
  }

  /** Types a prompt while the model thinks. It is held like one of `begin`. */
  async typeAhead() {
    const turn = this.box.model.script();
    turn.hold();
    await this.enter(turn.prompt, () => this.shows(/queued/i));
    return turn;
  }

  /** Runs a command of the user's own, after `!`. */
  async runOwn(command: string, hasRun: Condition) {
    await this.tmux("send-keys", "-l", "!");
    await this.waitFor(/shell/i);
    await this.tmux("send-keys", "-l", command);
    await this.waitFor(command);
    await this.press("Enter", hasRun);
  }

  /** Waits until the agent has shown the turn's last words, and its hooks have returned. */
  async finish(turn: Turn) {
    turn.release();
    await this.until(`the end of "${turn.prompt}"`, async () => {
      const screen = await this.screen();
      return screen.includes(turn.lastWords) && !this.agent.screens.busy.test(screen);
    });
    return turn;
  }

  /** Plays a whole turn. */
  async turn(steps: Step[] = []) {
    return this.finish(await this.begin(steps));
  }

  /** Answers the permission prompt that is up, with Enter to approve or Escape to decline. */
  answer(key: "Enter" | "Escape") {
    return this.press(key, async () => !(await this.shows(this.agent.screens.permission)));
  }

  /** Approves one of several prompts, and returns once `approved` holds. */
  approveOne(approved: Condition) {
    const enter = () => this.tmux("send-keys", "Enter");
    return this.repeat("Enter to take effect", enter, approved, CAUTIOUS_RESEND_MS);
  }

  /** OpenCode takes a second Escape to mean it, and gets one because the first has no effect. */
  interrupt(turn: Turn) {
    return this.press("Escape", () => turn.abandoned);
  }

  stopCommand() {
    return this.press("Escape", () => this.shows(/interrupted|cancelled/i));
  }

  compact() {
    const { command, done } = this.agent.compaction;
    return this.enter(command, async () => {
      const screen = await this.screen();
      return done.test(screen) && !this.agent.screens.busy.test(screen);
    });
  }

  /** Starts a new conversation in the same program, which wipes `last` from the screen. */
  clear(last: Turn) {
    return this.enter("/clear", async () => !(await this.shows(last.lastWords)));
  }

  quit() {
    return this.enter("/quit", async () => !(await this.isOpen()));
  }

  /** Kills the program and its launcher, which leaves them no time for a hook. */
  async kill() {
    const leader = await this.tmux("list-panes", "-F", "#{pane_pid}");
    await this.box.shell(`kill -KILL -- -${Number(leader)}`);
  }

  private async isOpen() {
    try {
      await this.tmux("has-session");
      return true;
    } catch {
      return false;
    }
  }

  /** Replaces whatever is in the input line with `text`, and submits it. */
  private async enter(text: string, accepted: Condition) {
    const type = async () => {
      await this.tmux("send-keys", "C-u");
      await this.tmux("send-keys", "-l", text);
    };
    await this.repeat(`"${text}" to be typed`, type, () => this.shows(text));
    await this.press("Enter", accepted);
  }

  private press(key: string, worked: Condition) {
    return this.repeat(`${key} to take effect`, () => this.tmux("send-keys", key), worked);
  }

  private async repeat(
    what: string,
    action: () => Promise<unknown>,
    worked: Condition,
    resendMs = RESEND_MS,
  ) {
    await action();
    let sentAt = Date.now();
    await this.until(what, async () => {
      if (await worked()) return true;
      if (Date.now() - sentAt > resendMs) {
        await action();
        sentAt = Date.now();
      }
      return false;
    });
  }

  private async until(what: string, condition: Condition) {
    try {
      await until(what, condition);
    } catch (cause) {
      const screen = (await this.isOpen()) ? await this.screen() : "The program has ended.";
      throw new Error(`Gave up waiting for ${what}\n${screen.replace(/\n+/g, "\n")}`, { cause });
    }
  }

  private tmux(command: string, ...args: string[]) {
    return this.box.run(["tmux", command, "-t", `=${this.name}:`, ...args]);
  }
}
