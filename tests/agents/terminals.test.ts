// The operator's ways to an agent, with a real tmux.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { Agent, CLI, expect, type Home, test, until } from "../support/index.ts";
import { project } from "../support/lanes.ts";

/** A tmux server of the test's own. It stays in the foreground, so that it ends with the test. */
async function tmuxServer(home: Home, name: string) {
  const socket = join(home.root, name);
  home.start("tmux", ["-S", socket, "-f", "/dev/null", "-D"], { stdio: "ignore" });
  const options = { env: home.env, encoding: "utf8", stdio: "pipe" } as const;
  const run = (...words: string[]) =>
    execFileSync("tmux", ["-S", socket, "-N", ...words], options).trim();
  await until("tmux to listen", () => run("display-message", "-p", "up"));
  return { socket, run };
}

/** An agent that sends its first hook, and then stays. */
const AGENT = `const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "1", cwd: process.cwd() });
  require("node:child_process").execFileSync(process.argv[1], ["hook", "claude-code"], { input });
  setInterval(() => {}, 1000)`;

/** A program that only notes its arguments. Returns the variables that find it, and what it noted. */
function standIn(home: Home, program: string) {
  const noted = join(home.root, `${program}.txt`);
  chmodSync(home.file(`bin/${program}`, `#!/bin/sh\nprintf '%s\\n' "$@" > '${noted}'\n`), 0o755);
  return {
    env: { PATH: `${home.root}/bin:${home.env.PATH}` },
    args: () => readFileSync(noted, "utf8").trimEnd().split("\n"),
  };
}

test("`terminal` shows an agent's pane, from another window and session of tmux", async ({
  home,
}) => {
  const shop = project(home, "shop");
  const tmux = await tmuxServer(home, "work");
  tmux.run("new-session", "-d", "-s", "agents", "cat");
  const start = ["-d", "-P", "-F", "#{pane_id}", "-c", shop.path];
  const first = tmux.run("new-window", ...start, "cat");
  const pane = tmux.run("split-window", "-t", first, ...start, process.execPath, "-e", AGENT, CLI);
  await until("the agent", async () => (await home.ok(["roster"])).awake === 1);
  expect(await home.ok(["peer", "where", "shop"])).toMatchObject({ terminal: "tmux" });

  const { attach } = await home.ok(["terminal", "shop"]);
  expect(attach).toBe(`tmux -S ${tmux.socket} attach-session -t '${pane}'`);

  // The operator's terminal is a pane of a second tmux, and shows another session.
  tmux.run("select-window", "-t", "agents:0", ";", "select-pane", "-t", first);
  tmux.run("new-session", "-d", "-s", "mail", "cat");
  const screen = await tmuxServer(home, "screen");
  screen.run("new-session", "-d", `env -u TMUX tmux -S ${tmux.socket} attach-session -t mail`);
  const shown = () => tmux.run("list-clients", "-F", "#{session_name} #{pane_id}");
  await until("the terminal to attach", () => shown().startsWith("mail"));
  expect((await home.ok(["terminal", "shop"])).attach).toBeNull();
  expect(shown()).toBe(`agents ${pane}`);

  // An editor that was started from a pane hands on its variables, and is not in it.
  const env = { TMUX: `${tmux.socket},1,0`, TMUX_PANE: first };
  await (await Agent.start(home, { cwd: shop.worktree("site").path, env })).boot();
  expect((await home.refused(["terminal", "site"])).message).toContain("none of tmux's panes");
  expect(shown()).toBe(`agents ${pane}`);
});

test.for([
  {
    program: "kitten",
    env: { KITTY_LISTEN_ON: "unix:kitty", KITTY_WINDOW_ID: "3" },
    args: "@ --to unix:kitty focus-window --match id:3",
  },
  {
    program: "wezterm",
    env: { WEZTERM_UNIX_SOCKET: "wezterm", WEZTERM_PANE: "5" },
    args: "cli activate-pane --pane-id 5",
  },
])("`terminal` asks $program for the agent's place", async ({ program, env, args }, { home }) => {
  await (await Agent.start(home, { cwd: project(home, "shop").path, env })).boot();
  const stand = standIn(home, program);
  await home.ok(["terminal", "shop"], stand);
  expect(stand.args().join(" ")).toBe(args);
});

test("a crashed agent's folder opens, and its command resumes it where it began", async ({
  home,
}) => {
  const shop = project(home, "it's a $(shop)");
  const began = join(shop.path, "web");
  mkdirSync(began);
  const agent = await Agent.start(home, { cwd: began, args: ["--peer", "heron"] });
  await agent.boot();
  await agent.prompt({ cwd: shop.path });
  expect((await home.refused(["terminal", "heron"])).message).toContain("offers no way");
  for (const command of ["terminal", "folder", "resume"]) {
    expect((await agent.json([command, "heron"])).error.code).toBe("denied");
  }
  await agent.crash();
  // A new run clears away the record of those whose process has gone.
  await (await Agent.start(home, { cwd: project(home, "site").path })).boot();
  expect((await home.refused(["terminal", "heron"])).message).toBe("heron is not running");

  const opener = standIn(home, "xdg-open");
  await home.ok(["folder", "heron"], opener);
  expect(opener.args()).toEqual([shop.path]);

  const claude = standIn(home, "claude");
  const { stdout } = await home.run(["resume", "heron"]);
  const options = { env: { ...home.env, ...claude.env }, encoding: "utf8" } as const;
  expect(execFileSync("sh", ["-c", `${stdout.trim()} && pwd`], options).trim()).toBe(began);
  expect(claude.args()).toEqual(["--resume", agent.session]);
});

test("`resume` passes over a conversation with no prompt, and says when its folder is gone", async ({
  home,
}) => {
  const { path } = project(home, "shop").worktree("cart");
  async function converse(hasPrompt: boolean) {
    const agent = await Agent.start(home, { cwd: path, args: ["--peer", "heron"] });
    await agent.boot();
    if (hasPrompt) await agent.prompt();
    await agent.end();
    await agent.exit();
    return agent.session;
  }
  await converse(true);
  const session = await converse(true);
  await converse(false);
  const { command } = await home.ok(["resume", "heron"]);
  expect(command).toBe(`cd ${path} && claude --resume ${session}`);

  renameSync(path, `${path}-moved`);
  expect(await home.refused(["resume", "heron"])).toMatchObject({
    message: `the folder ${path} is gone`,
    hint: expect.stringContaining(command),
  });
  expect(await home.ok(["peer", "where", "heron"])).toMatchObject({ folder: null, resume: null });
});
