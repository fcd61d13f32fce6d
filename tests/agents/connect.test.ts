import { copyFileSync, existsSync, linkSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  Agent,
  CLI,
  expect,
  HARNESSES,
  type Home,
  type Repository,
  test,
} from "../support/index.ts";

const read = (tree: Repository, file: string) => readFileSync(join(tree.path, file), "utf8");
const connect = (home: Home, tree: Repository, ...args: string[]) =>
  home.ok(["connect", ...args], { cwd: tree.path });
const boot = async (home: Home, tree: Repository) => {
  const agent = await Agent.start(home, { cwd: tree.path, connected: true });
  return Object.assign(agent, { told: await agent.boot() });
};

function project(home: Home, files?: Record<string, string>) {
  const repository = home.repository("shop");
  repository.commit({ files });
  return repository;
}

const THEIRS = {
  ".claude/settings.json": `{\n    "permissions": { "allow": ["Bash(ls:*)"] }\n}\n`,
  ".mcp.json": `{\r\n  "mcpServers": {\r\n    "db": { "command": "db" }\r\n  }\r\n}`,
  ".codex/config.toml": `# Ours\nmodel = "o5"\n`,
  ".gemini/settings.json": `\uFEFF{\n  // Ours\n  "theme": "dark"\n}\n`,
  "AGENTS.md": "# Rules\n",
};

test.for(Object.keys(HARNESSES))(
  "%s: connect previews, keeps what is there, repeats and is undone",
  async (harness, { home }) => {
    const shop = project(home, THEIRS);
    const state = () => [
      shop.git("status", "--porcelain", "--ignored"),
      read(shop, ".git/info/exclude"),
    ];
    const before = state();

    const preview = await connect(home, shop, harness, "--note", "--dry-run");
    expect(state()).toEqual(before);
    expect((await connect(home, shop, harness, "--note")).changes).toEqual(preview.changes);
    expect(read(shop, HARNESSES[harness].file)).toContain(`hook ${harness}`);
    expect(await connect(home, shop, harness)).toMatchObject({ changes: [], offeredNote: null });

    await connect(home, shop, harness, "--undo");
    expect(state()).toEqual(before);
    expect(existsSync(join(shop.path, ".git/hooks/post-checkout"))).toBe(false);
  },
);

test("a settings file that cannot be read stops connect before any is written", async ({
  home,
}) => {
  const shop = project(home, { ".mcp.json": `{"mcpServers": {"db": "secret-value",}}` });
  const error = await home.refused(["connect", "claude-code", "--dir", shop.path]);
  expect(error).toMatchObject({ code: "invalid", message: expect.stringContaining(".mcp.json") });
  expect(error.message).not.toContain("secret-value");
  expect(shop.git("status", "--porcelain", "--ignored")).toBe("");
  expect((await home.refused(["connect", "codex", "--dir", "nowhere"])).code).toBe("not_found");
});

test("one connect gives present and future work trees a peer each", async ({ home }) => {
  const shop = project(home);
  const parser = shop.worktree("parser");
  const { offeredNote } = await connect(home, parser, "claude-code");
  expect(offeredNote).toMatchObject({ file: "CLAUDE.md", text: expect.stringContaining("record") });
  expect((await home.ok(["roster"])).total).toBe(0);

  // The agent adds a work tree itself.
  const first = await boot(home, shop);
  await first.exec("git", ["worktree", "add", "../queue"]);
  const trees = [shop, parser, shop.worktree("docs")];
  for (const tree of trees.slice(1)) await boot(home, tree);
  for (const tree of trees) expect(tree.git("status", "--porcelain")).toBe("");

  const { worktrees } = await home.ok(["worktree", "list", "--dir", shop.path]);
  expect(
    worktrees.map((tree) => [tree.branch, tree.peer?.name, tree.state, tree.connected]),
  ).toEqual([
    ["main", "shop", "awake", ["claude-code"]],
    ["docs", "docs", "awake", ["claude-code"]],
    ["parser", "parser", "awake", ["claude-code"]],
    ["queue", undefined, null, ["claude-code"]],
  ]);
  expect((await home.ok(["repository", "list"])).repositories).toHaveLength(1);
});

test("a clone is the same repository, and importing a connected one watches it", async ({
  home,
}) => {
  const shop = project(home);
  for (const tree of [shop, shop.clone("copy")]) {
    await connect(home, tree, "claude-code");
    await boot(home, tree);
  }
  expect((await home.ok(["roster", "--repository", "shop"])).total).toBe(2);
  await home.ok(["import", "git", shop.path]);
  const [{ locations }, ...others] = (await home.ok(["repository", "list"])).repositories;
  expect(others).toEqual([]);
  expect(locations).toContainEqual({ path: shop.path, watched: true, missing: false });
});

test("a peer outlives its work tree, and a new one adopts it", async ({ home }) => {
  const shop = project(home);
  await connect(home, shop, "claude-code");
  const [parser, lexer] = [shop.worktree("parser"), shop.worktree("lexer")];
  const agent = await boot(home, parser);
  await agent.json(["record", "Finish the grammar", "--kind", "commitment"]);
  const adopt = ["worktree", "adopt", "parser", "--dir", lexer.path];
  expect((await home.refused(adopt)).code).toBe("lease_held");

  await agent.end();
  shop.git("worktree", "remove", parser.path);
  await home.ok(adopt);
  expect((await boot(home, lexer)).told).toMatch(/Called “parser”[^]*“Finish the grammar”/);
  expect((await home.ok(["roster"])).peers).toMatchObject([{ worktree: lexer.path }]);
});

test("one editor process works as each of its work trees' peers", async ({ home }) => {
  const shop = project(home);
  const parser = shop.worktree("parser");
  const editor = await Agent.start(home, { cwd: shop.path, harness: "cursor" });
  await editor.boot();
  await editor.boot({ conversation_id: "second", workspace_roots: [parser.path] });
  for (const [cwd, name] of [
    [join(shop.path, "src"), "shop"],
    [parser.path, "parser"],
  ]) {
    expect((await editor.json(["self"], { cwd })).data.peer.name).toBe(name);
  }
  expect((await editor.json(["record", "Whose?"], { cwd: home.root })).error.code).toBe("denied");
});

test("committed settings name no path, and do nothing without Wakeline", async ({ home }) => {
  const shop = project(home, THEIRS);
  const env = { WAKELINE_HOME: undefined };
  const { next } = await home.ok(["connect", "claude-code"], { cwd: shop.path, env });
  expect(next.join()).toContain("safe to commit");
  shop.commit();

  const teammate = shop.clone("teammate");
  const settings = read(teammate, ".claude/settings.json");
  expect(settings + read(teammate, ".mcp.json")).not.toContain(home.root);
  const agent = await Agent.start(home, { cwd: teammate.path, env: { PATH: "/usr/bin:/bin" } });
  const [{ command }] = JSON.parse(settings).hooks.SessionStart[0].hooks;
  expect(await agent.exec("sh", ["-c", command])).toEqual({ status: 0, stdout: "", stderr: "" });
});

test("hooks and the server work from a path with spaces and accents", async ({ home }) => {
  const program = join(home.folder("Zoë's tools 道具"), "wakeline");
  try {
    linkSync(CLI, program);
  } catch {
    copyFileSync(CLI, program);
  }
  const shop = project(home);
  const team = ["--home", join(home.root, "l'équipe $HOME")];
  const agent = await Agent.start(home, { cwd: shop.path, connected: true });
  await agent.exec(program, ["connect", "claude-code", "--peer", "Héron bleu", ...team]);

  expect(await agent.boot()).toContain("Called “Héron bleu”");
  const server = JSON.parse(read(shop, ".mcp.json")).mcpServers.wakeline;
  expect(server.command).toBe(program);
  await (await agent.mcp(server)).ok("record", { text: "Arrived" });
  expect((await home.ok(["peer", "show", "Héron bleu", ...team])).deeds).toBe(1);
});

test("doctor finds what is wrong, and shows when each hook last arrived", async ({ home }) => {
  const shop = project(home);
  const doctor = (...args: string[]) => home.ok(["doctor", "--dir", shop.path, ...args]);
  const trouble = async (...args: string[]) =>
    (await doctor(...args)).findings
      .filter((finding) => finding.verdict !== "ok")
      .map((finding) => finding.text)
      .join("\n");
  expect(await trouble()).toContain("none is connected");
  await connect(home, shop, "claude-code");
  expect(await trouble()).toBe("no hook has arrived yet");

  await boot(home, shop);
  const { healthy, hooks } = await doctor();
  expect([healthy, await trouble()]).toEqual([true, ""]);
  expect(hooks.filter((hook) => hook.lastArrivedAt)).toMatchObject([{ event: "SessionStart" }]);
  expect(await trouble("--home", join(home.root, "second"))).toContain("write to another home");

  const settings = JSON.parse(read(shop, ".claude/settings.json"));
  delete settings.hooks.Stop;
  shop.write({ ".claude/settings.json": JSON.stringify(settings) });
  home.file("home/config.toml", "colour = 1");
  expect(await trouble()).toMatch(/unknown keys: colour\n.*no hook for Stop$/);
  expect((await doctor()).healthy).toBe(false);
});
