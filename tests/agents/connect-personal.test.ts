// A personal connection: entries in the user's own settings, which act only in connected folders.
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import {
  ALL_HARNESSES,
  boot,
  connect,
  filesBelow,
  project,
  trouble,
} from "../support/connecting.ts";
import { Agent, expect, type Home, test } from "../support/index.ts";
import { team } from "../support/runs.ts";
import { personalServer } from "../support/settings.ts";

const OWN = {
  ".claude/settings.json": `{"theme":"dark"}`,
  ".claude.json": `{\n  "numStartups": 4,\n  "primaryApiKey": "secret-value"\n}`,
  ".codex/config.toml": `# BEGIN tool\n[mcp_servers.db]\ntoken = "secret-value"\n# END tool\n`,
  ".gemini/settings.json": `{}`,
  ".cursor/mcp.json": `{"mcpServers": {"db": {"env": {"KEY": "secret-value"}}}}\n`,
};

const names = async (home: Home, ...args: string[]) =>
  (await home.ok(["roster", ...args])).peers.map((peer: { name: string }) => peer.name).sort();

test.for(ALL_HARNESSES)(
  "%s: no work tree changes, and undo gives the user's files back",
  async (harness, { home }) => {
    for (const [name, text] of Object.entries(OWN)) home.file(`user/${name}`, text);
    const shop = project(home, { ".claude/settings.json": "{}", ".mcp.json": "not JSON" });
    const parser = shop.worktree("parser");
    const before = filesBelow(shop.path);

    const preview = await connect(home, shop, harness, "--dry-run");
    expect(filesBelow(home.env.HOME)).toEqual(OWN);
    const connected = await connect(home, shop, harness);
    expect(connected.changes).toEqual(preview.changes);
    expect(connected.worktrees).toEqual([shop.path, parser.path]);
    expect((await connect(home, parser, harness)).changes).toEqual([]);
    expect(await trouble(home, shop)).toBe("no hook has arrived yet");
    expect(existsSync(join(shop.path, ".git/hooks/post-checkout"))).toBe(false);
    expect(JSON.stringify(filesBelow(home.path))).not.toContain("secret-value");

    const undone = await connect(home, parser, harness, "--undo");
    expect(JSON.stringify([connected, undone])).not.toContain("secret-value");
    expect(filesBelow(home.env.HOME)).toEqual(OWN);
    expect(filesBelow(shop.path)).toEqual(before);
    for (const { path } of connected.changes) {
      expect(path).not.toMatch(/\/(shop|parser)\/(?!\.git\/)/);
    }
  },
);

test.for([
  ["claude-code", "CLAUDE_CONFIG_DIR", [".claude.json", "settings.json"]],
  ["codex", "CODEX_HOME", ["config.toml", "hooks.json"]],
  ["gemini", "GEMINI_CLI_HOME", [".gemini/policies/wakeline.toml", ".gemini/settings.json"]],
  ["opencode", "XDG_CONFIG_HOME", ["opencode/plugins/wakeline.js"]],
] as const)("%s: %s moves the settings", async ([harness, variable, files], { home }) => {
  const moved = home.folder("moved");
  const options = { cwd: project(home).path, env: { [variable]: moved } };
  await home.ok(["connect", harness], options);
  expect(Object.keys(filesBelow(moved)).sort()).toEqual(files);
  expect(filesBelow(home.env.HOME)).toEqual({});
  await home.ok(["connect", harness, "--undo"], options);
  expect(filesBelow(moved)).toEqual({});
});

test("a large private file keeps its mode and its content, and a link stays a link", async ({
  home,
}) => {
  const content = { history: Array(30_000).fill("x".repeat(100)) };
  const state = home.file("user/.claude.json", JSON.stringify(content, null, 2));
  chmodSync(state, 0o600);
  const link = join(home.folder("user/.claude"), "settings.json");
  symlinkSync(home.file("dotfiles/claude.json", "{}\n"), link);

  await connect(home, project(home), "claude-code");
  expect(statSync(state).mode & 0o777).toBe(0o600);
  expect(JSON.parse(filesBelow(home.env.HOME)[".claude.json"]).history).toEqual(content.history);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(filesBelow(join(home.root, "dotfiles"))["claude.json"]).toContain("hook claude-code");
});

test("elsewhere nothing is recorded, no tool is offered and no home is made", async ({ home }) => {
  const shop = project(home);
  await connect(home, shop, "claude-code");
  const other = project(home, undefined, "other");
  await connect(home, other, "codex");
  const nested = project(home, undefined, "shop/vendor/lib");
  const before = filesBelow(home.path);

  async function expectNothing(folder: { path: string }) {
    const agent = await boot(home, folder);
    expect([agent.told, await agent.prompt()]).toEqual([undefined, undefined]);
    const mcp = await agent.mcp(personalServer(home, "claude-code"));
    expect((await mcp.client.listTools()).tools).toEqual([]);
    await mcp.close();
    await agent.end();
  }
  for (const folder of [other, nested, shop.clone("copy"), { path: home.folder("plain") }]) {
    await expectNothing(folder);
  }
  expect(filesBelow(home.path)).toEqual(before);

  rmSync(home.path, { recursive: true });
  await expectNothing(shop);
  expect(existsSync(home.path)).toBe(false);
});

test("it holds in a subfolder, after a move, and in a folder outside Git", async ({ home }) => {
  const shop = project(home);
  await connect(home, shop, "codex");
  const moved = join(home.root, "store");
  renameSync(shop.path, moved);
  const harness = "codex";
  expect((await boot(home, { path: home.folder("store/src") }, { harness })).told).toBeDefined();
  expect((await boot(home, project(home), { harness })).told).toBeUndefined();

  await connect(home, { path: home.folder("notes") }, harness);
  const { told } = await boot(home, { path: home.folder("notes/drafts") }, { harness });
  expect(told).toContain("Called “notes”");
});

test("a copy of a repository is not connected, and its undo leaves the original alone", async ({
  home,
}) => {
  const shop = project(home);
  const parser = shop.worktree("parser");
  await connect(home, shop, "claude-code");
  await connect(home, parser, "claude-code", "--peer", "heron");
  const copyOf = (original: { path: string }, name: string) => {
    cpSync(original.path, join(home.root, name), { recursive: true });
    return { path: join(home.root, name) };
  };

  const copy = copyOf(shop, "copy");
  expect((await boot(home, copy)).told).toBeUndefined();
  await connect(home, copy, "claude-code", "--undo");
  expect((await boot(home, parser)).told).toContain("Called “heron”");

  const fork = copyOf(shop, "fork");
  await connect(home, fork, "claude-code");
  expect((await boot(home, fork)).told).toBeDefined();
  await connect(home, fork, "claude-code", "--undo");

  const moved = { path: join(home.root, "store") };
  renameSync(shop.path, moved.path);
  expect((await boot(home, moved)).told).toBeDefined();
  expect((await boot(home, copyOf(moved, "later"))).told).toBeUndefined();
});

test("undo keeps the user's own rules for Wakeline's tools, in a file that was edited since", async ({
  home,
}) => {
  const own = { permissions: { allow: ["Bash(ls)", "mcp__wakeline__record"] }, model: "opus" };
  const file = home.file("user/.claude/settings.json", JSON.stringify(own, null, 2));
  const shop = project(home);
  await connect(home, shop, "claude-code");
  await connect(home, project(home, undefined, "blog"), "claude-code");
  writeFileSync(file, readFileSync(file, "utf8").replace("opus", "sonnet"));
  await connect(home, shop, "claude-code", "--undo");
  await connect(home, { path: join(home.root, "blog") }, "claude-code", "--undo");
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({ ...own, model: "sonnet" });
});

test("a run stays connected while its agent is in a nested repository", async ({ home }) => {
  const shop = project(home);
  await connect(home, shop, "claude-code");
  const agent = await boot(home, shop, { env: { CLAUDE_PROJECT_DIR: shop.path } });
  await agent.end({ cwd: project(home, undefined, "shop/vendor/lib").path });
  expect((await home.ok(["roster"])).peers).toMatchObject([{ state: "dormant" }]);
});

test("the user's entries stay until no repository of any home needs them", async ({ home }) => {
  const [shop, blog, wiki] = ["shop", "blog", "wiki"].map((name) => project(home, undefined, name));
  const second = ["--home", join(home.root, "second")];
  await connect(home, shop, "claude-code");
  await connect(home, blog, "claude-code");
  await connect(home, wiki, "claude-code", ...second);

  await connect(home, shop, "claude-code", "--undo");
  for (const tree of [shop, blog, wiki]) await (await boot(home, tree)).end();
  expect([await names(home), await names(home, ...second)]).toEqual([["blog"], ["wiki"]]);

  await connect(home, blog, "claude-code", "--undo");
  expect((await boot(home, wiki)).told).toContain("Called “wiki”");
  await connect(home, wiki, "claude-code", "--undo", ...second);
  expect(filesBelow(home.env.HOME)).toEqual({});
});

test("--peer connects one work tree, and `worktree connect` adds another", async ({ home }) => {
  const shop = project(home);
  const parser = shop.worktree("parser");
  await connect(home, shop, "claude-code", "--peer", "heron");
  expect((await boot(home, shop)).told).toContain("Called “heron”");
  expect((await boot(home, parser)).told).toBeUndefined();

  await home.ok(["worktree", "connect", "claude-code", "--dir", parser.path]);
  expect((await boot(home, parser)).told).toContain("Called “parser”");
  await connect(home, shop, "claude-code", "--undo");
  expect(filesBelow(home.env.HOME)).toEqual({});
});

test("--shared is refused in the user's folder, where it would act in every project", async ({
  home,
}) => {
  const refusal = await home.refused(["connect", "codex", "--shared"], { cwd: home.env.HOME });
  expect(refusal.message).toContain("apply to every project");
  expect(filesBelow(home.env.HOME)).toEqual({});
});

test("a hook that is set in two places counts once", async ({ home }) => {
  const shop = project(home);
  await connect(home, shop, "claude-code", "--shared");
  shop.commit();
  await connect(home, shop, "claude-code", "--peer", "heron");

  const agent = await boot(home, shop);
  expect(agent.told!.match(/Called “.*?”/g)).toEqual(["Called “heron”"]);
  for (let times = 0; times < 2; times++) {
    expect((await agent.boot({ source: "compact" }))!.match(/Called “/g)).toHaveLength(1);
  }
  expect((await home.ok(["boots", "heron"])).boots).toHaveLength(3);
  expect(await names(home)).toEqual(["heron"]);
});

test("a shared hook counts once when Cursor also runs Claude Code's", async ({ home }) => {
  const shop = project(home);
  const cursor = await Agent.start(home, { cwd: shop.path, harness: "cursor" });
  const input = cursor.payload("sessionStart");
  for (const setFor of ["cursor", "claude-code"]) await cursor.run(["hook", setFor], { input });
  expect((await home.ok(["boots", "shop"])).boots).toHaveLength(1);
});

test("a run is heard to its end after its work tree was removed", async ({ home }) => {
  const shop = project(home);
  const parser = shop.worktree("parser");
  await connect(home, shop, "claude-code");
  const options = { cwd: home.root, connected: true, env: { CLAUDE_PROJECT_DIR: parser.path } };
  const agent = await Agent.start(home, options);
  await agent.boot({ cwd: parser.path });
  await agent.prompt({ cwd: parser.path });
  shop.git("worktree", "remove", "--force", parser.path);

  await agent.stop();
  const stranger = await Agent.start(home, options);
  expect(await stranger.boot()).toBeUndefined();
  expect(await team(home)).toEqual({ parser: "waiting" });
  await agent.end();
  expect(await team(home)).toEqual({ parser: "dormant" });
});

test("Cursor's server, started in the user's folder, records as the work tree's peer", async ({
  home,
}) => {
  const shop = project(home);
  await connect(home, shop, "cursor");
  const { command, args } = personalServer(home, "cursor");
  const editor = await Agent.start(home, {
    cwd: home.env.HOME,
    harness: "cursor",
    connected: true,
  });
  expect(await editor.boot({ workspace_roots: [shop.path] })).toContain("Called “shop”");

  const expanded = args.map((arg) => arg.replace("${workspaceFolder}", shop.path));
  await (await editor.mcp({ command, args: expanded })).ok("record", { text: "Arrived" });
  expect((await home.ok(["roster"])).peers).toMatchObject([{ name: "shop", deeds: 1 }]);

  const withNoFolder = await editor.mcp({ command, args });
  expect((await withNoFolder.client.listTools()).tools).toEqual([]);
});
