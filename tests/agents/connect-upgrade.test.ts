// Connecting again, where version 0.1.0 connected. The fixture holds the files that it wrote.
import { existsSync } from "node:fs";
import { join } from "node:path";
import released from "../fixtures/connections/0.1.0.json" with { type: "json" };
import { boot, connect, project, read, trouble } from "../support/connecting.ts";
import { expect, test } from "../support/index.ts";

type Harness = keyof typeof released;
const HARNESSES = Object.keys(released) as Harness[];

/** Its files in a work tree, without those in the Git folder. */
function settingsOf(harness: Harness, edit = (text: string) => text) {
  const files = Object.entries(released[harness]).filter(([name]) => !name.startsWith(".git/"));
  return Object.fromEntries(files.map(([name, text]) => [name, edit(text)]));
}

test.for(HARNESSES)("%s: untracked files and Git's hook go", async (harness, { home }) => {
  const shop = project(home);
  const parser = shop.worktree("parser");
  shop.write(released[harness]);
  parser.write(settingsOf(harness));
  expect(await trouble(home, shop)).toContain("an earlier version connected it");

  await connect(home, shop, harness);
  for (const tree of [shop, parser]) {
    expect(tree.git("status", "--porcelain", "--ignored")).toBe("");
  }
  expect(existsSync(join(shop.path, ".git/hooks/post-checkout"))).toBe(false);
  expect((await boot(home, parser, { harness })).told).toContain("Called “parser”");
  expect(await trouble(home, shop)).toBe("");
});

test("a tracked file that it left changed is as committed again", async ({ home }) => {
  const shop = project(home, { ".claude/settings.json": "{}", ".mcp.json": `{"mcpServers":{}}` });
  shop.write(released["claude-code"]);
  await connect(home, shop, "claude-code");
  expect(shop.git("status", "--porcelain", "--ignored")).toBe("");
});

test("committed files are the team's, and change only with --shared", async ({ home }) => {
  const shop = project(home, settingsOf("claude-code"));
  await connect(home, shop, "claude-code");
  expect((await boot(home, shop)).told!.match(/Called “/g)).toHaveLength(1);
  expect(await trouble(home, shop)).toContain("the project's settings are out of date");
  const { next } = await connect(home, shop, "claude-code", "--undo");
  expect(next.join()).toContain("--undo --shared");
  expect(shop.git("status", "--porcelain")).toBe("");

  await connect(home, shop, "claude-code", "--shared");
  expect(read(shop, ".claude/settings.json")).toContain("mcp__wakeline__record");
  expect(await trouble(home, shop)).toBe("");
  await connect(home, shop, "claude-code", "--shared", "--undo");
  expect(shop.git("ls-files", "--deleted")).toBe(".claude/settings.json\n.mcp.json");
});

test("--shared shows Git the files that were hidden, and other trees stay clean and connected", async ({
  home,
}) => {
  const shop = project(home);
  const parser = shop.worktree("parser");
  shop.write(released.codex);
  parser.write(settingsOf("codex"));
  await connect(home, shop, "codex", "--shared");
  expect(shop.git("status", "--porcelain")).toBe("?? .codex/");
  expect(parser.git("status", "--porcelain", "--ignored")).toBe("");
  expect((await boot(home, parser, { harness: "codex" })).told).toContain("Called “parser”");
});

test("a work tree that was connected as a named peer stays that peer", async ({ home }) => {
  const shop = project(home);
  const parser = shop.worktree("parser");
  const named = (text: string) =>
    text
      .replaceAll("hook claude-code", "hook claude-code --peer heron")
      .replace(`"mcp"`, `"mcp", "--peer", "heron"`);
  parser.write(settingsOf("claude-code", named));
  await connect(home, shop, "claude-code");
  expect(parser.git("status", "--porcelain")).toBe("");
  expect((await boot(home, parser)).told).toContain("Called “heron”");
});
