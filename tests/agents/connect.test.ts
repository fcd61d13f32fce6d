import { copyFileSync, linkSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  ALL_HARNESSES,
  boot,
  connect,
  filesBelow,
  project,
  read,
  trouble,
} from "../support/connecting.ts";
import { Agent, CLI, expect, Mcp, test } from "../support/index.ts";
import { personalServer } from "../support/settings.ts";

const THEIRS = {
  ".claude/settings.json": `{\n    "permissions": { "allow": ["Bash(ls:*)"] }\n}\n`,
  ".mcp.json": `{\r\n  "mcpServers": {\r\n    "db": { "command": "db" }\r\n  }\r\n}`,
  ".codex/config.toml": `# Ours\nmodel = "o5"\n`,
  ".gemini/settings.json": `\uFEFF{\n  // Ours\n  "theme": "dark"\n}\n`,
  "AGENTS.md": "# Rules\n",
};

test.for(ALL_HARNESSES)(
  "%s: connect --shared previews, keeps what is there, repeats and is undone",
  async (harness, { home }) => {
    const shop = project(home, THEIRS);
    const state = () => [
      shop.git("status", "--porcelain", "--ignored"),
      read(shop, ".git/info/exclude"),
    ];
    const share = (...args: string[]) => connect(home, shop, harness, "--shared", ...args);
    const before = state();

    const preview = await share("--note", "--dry-run");
    expect(state()).toEqual(before);
    expect((await share("--note")).changes).toEqual(preview.changes);
    expect(await share()).toMatchObject({ changes: [], offeredNote: null });
    expect(filesBelow(home.env.HOME)).toEqual({});
    const { worktrees } = await home.ok(["worktree", "list", "--dir", shop.path]);
    expect(worktrees[0].connected).toEqual([harness]);

    await share("--undo");
    expect(state()).toEqual(before);
  },
);

test("undo leaves a committed {} and an empty note file", async ({ home }) => {
  const shop = project(home, { ".claude/settings.json": "{}", "CLAUDE.md": "" });
  await connect(home, shop, "claude-code", "--shared", "--note");
  expect(read(shop, "CLAUDE.md")).toContain("## Wakeline");
  await connect(home, shop, "claude-code", "--undo");
  expect(shop.git("status", "--porcelain", "--ignored")).toBe("");
});

test("a note stays until its last reader is disconnected", async ({ home }) => {
  const shop = project(home, THEIRS);
  await connect(home, shop, "codex", "--note");
  await connect(home, shop, "cursor", "--shared", "--note");
  await connect(home, shop, "codex", "--undo");
  expect(read(shop, "AGENTS.md").match(/## Wakeline/g)).toHaveLength(1);
  await connect(home, shop, "cursor", "--undo");
  expect(read(shop, "AGENTS.md")).toBe(THEIRS["AGENTS.md"]);
});

test("every tool is allowed unasked, but for those that can run a check", async ({ home }) => {
  const shop = project(home);
  for (const harness of ALL_HARNESSES) await connect(home, shop, harness);
  const own = filesBelow(home.env.HOME);
  const { tools } = await (await Mcp.start(home, [])).client.listTools();
  const asked = ["claim_add", "claim_refresh"];
  const names = tools.map((tool) => tool.name);
  const allowed = names.filter((name) => !asked.includes(name)).sort();
  expect(names).toEqual(expect.arrayContaining(asked));

  const { allow } = JSON.parse(own[".claude/settings.json"]).permissions;
  expect(allow.sort()).toEqual(allowed.map((name) => `mcp__wakeline__${name}`));
  const inCodex = (mode: string) => {
    const approval = new RegExp(`(?<=^tools\\.)\\w+(?=\\.approval_mode = "${mode}")`, "gm");
    return own[".codex/config.toml"].match(approval)!.sort();
  };
  expect([inCodex("approve"), inCodex("prompt")]).toEqual([allowed, asked]);
  const [, inGemini] = own[".gemini/policies/wakeline.toml"].match(/toolName = (.*)/)!;
  expect(JSON.parse(inGemini).sort()).toEqual(allowed);
  expect(own[".gemini/settings.json"]).not.toContain("trust");
  const [, inOpenCode] = own[".config/opencode/plugins/wakeline.js"].match(/"allowed":(.*)\};/)!;
  expect(JSON.parse(inOpenCode).sort()).toEqual(allowed);
});

test("a settings file that cannot be read stops connect before any is written", async ({
  home,
}) => {
  const shop = project(home, { ".mcp.json": `{"mcpServers": {"db": "secret-value",}}` });
  const error = await home.refused(["connect", "claude-code", "--shared", "--dir", shop.path]);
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
  const { next } = await home.ok(["connect", "claude-code", "--shared"], { cwd: shop.path, env });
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
  const server = personalServer(home, "claude-code");
  expect(server.command).toBe(program);
  await (await agent.mcp(server)).ok("record", { text: "Arrived" });
  expect((await home.ok(["peer", "show", "Héron bleu", ...team])).deeds).toBe(1);
});

test("doctor finds what is wrong, and shows when each hook last arrived", async ({ home }) => {
  const shop = project(home);
  const doctor = (...args: string[]) => home.ok(["doctor", "--dir", shop.path, ...args]);
  expect(await trouble(home, shop)).toContain("none is connected");
  await connect(home, shop, "claude-code");
  expect(await trouble(home, shop)).toBe("no hook has arrived yet");

  await boot(home, shop);
  const { healthy, hooks } = await doctor();
  expect([healthy, await trouble(home, shop)]).toEqual([true, ""]);
  expect(hooks.filter((hook) => hook.lastArrivedAt)).toMatchObject([{ event: "SessionStart" }]);
  expect(await trouble(home, shop, "--home", join(home.root, "second"))).toContain(
    "write to another home",
  );

  const settings = JSON.parse(readFileSync(join(home.env.HOME, ".claude/settings.json"), "utf8"));
  delete settings.hooks.Stop;
  home.file("user/.claude/settings.json", JSON.stringify(settings));
  home.file("home/config.toml", "colour = 1");
  expect(await trouble(home, shop)).toMatch(/unknown keys: colour\n.*no hook for Stop$/);
  expect((await doctor()).healthy).toBe(false);

  await connect(home, shop, "claude-code");
  expect((await doctor()).healthy).toBe(true);
});
