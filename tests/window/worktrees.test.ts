import { Agent, expect, HARNESSES, test, until } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";
import { slowGit } from "../support/slow-git.ts";

const NAMES = "auth billing cache docs export graph import parser queue search".split(" ");
const card = (name: string) => `.card[aria-label=${name}]`;
const BADGES: Record<string, string> = {
  auth: "Conflicts",
  parser: "Overlaps queue",
  queue: "Overlaps parser",
};
const PANEL = "[data-side-panel]";
const LIST = "[aria-label='Needs you']";

test("ten work trees with hooks alone fill the cards, overlaps and self-views", async ({
  home,
}) => {
  const shop = project(home, "shop");
  const present = NAMES.slice(0, 5).map((name) => shop.worktree(name));
  const window = await home.openWindow({ args: [shop.path] });
  await window.waitForText("billing", "[aria-label='Connect your agents']");
  expect(await window.accessibilityViolations()).toEqual([]);
  await window.click("Connect", "[aria-label='Connect your agents']");
  await window.click("Connect", "dialog");
  await window.waitForText("connected in 6 work trees", "dialog");
  await window.click("Done");

  const trees = [...present, ...NAMES.slice(5).map((name) => shop.worktree(name))];
  const agents = await Promise.all(
    trees.map((tree) => Agent.start(home, { cwd: tree.path, connected: true })),
  );
  const all = (step: (agent: Agent) => Promise<unknown>) => Promise.all(agents.map(step));
  const tree = (name: string) => trees[NAMES.indexOf(name)];
  const agent = (name: string) => agents[NAMES.indexOf(name)];
  await all((agent) => agent.boot({ model: "claude-opus-4-6" }));
  await all((agent) => agent.prompt());
  await expect.poll(() => window.texts("[data-activity=working]")).toHaveLength(10);

  for (const name of NAMES) {
    tree(name).commit({ message: `Begin ${name}`, files: { [`${name}/lib.rs`]: name } });
  }
  tree("parser").commit({ files: { "shared.txt": lines({ 2: "parser" }) } });
  tree("queue").write({ "shared.txt": lines({ 17: "queue" }) });
  shop.commit({ files: { "auth/lib.rs": "another way" } });
  await all((agent) => agent.stop());

  for (const name of NAMES) {
    await window.waitForText(BADGES[name] ?? "Merges", card(name));
    await window.waitForText(name === "parser" ? "2 commits" : "1 commit", card(name));
  }
  await window.click("parser", ".card h3");
  await window.waitForText("shop › parser", PANEL);
  await window.waitForText("parser merges cleanly into main Fresh", PANEL);
  await window.waitForText("ahead of main and 1 behind", PANEL);
  await window.waitForText("Overlaps with queue in shared.txt Fresh", PANEL);
  await window.click("Close the side panel");
  await window.waitForText("1 unsaved file", card("queue"));
  expect((await window.text(".card")).match(/Overlaps/g)).toHaveLength(2);
  await expect.poll(() => window.text(LIST)).toMatch(/conflicts.*overlaps.*finished/);
  expect(await window.accessibilityViolations()).toEqual([]);

  for (const name of NAMES.filter((name) => name !== "docs")) await agent(name).prompt();
  await expect.poll(() => window.texts("[data-activity=waiting]")).toHaveLength(1);

  for (const [name, other] of [
    ["parser", "queue"],
    ["queue", "parser"],
  ]) {
    const overlap = new RegExp(`Overlaps with .?${other}.* in .?shared.txt`);
    expect(await agent(name).boot({ source: "compact" })).toMatch(overlap);
    await window.openPeer(name);
    await window.waitForText(overlap, "[aria-label=Self-view]");
    await window.waitForText(`Begin ${name}`, "[aria-label=Self-view]");
    await window.go("/");
  }

  shop.git("merge", "--squash", "parser");
  shop.commit({ message: "Add the parser", files: {} });
  await window.waitFor(card("parser"));
  await expect.poll(() => window.texts(`${card("parser")} [data-claim]`)).toEqual([]);
  await expect.poll(() => window.text(card("queue"))).not.toContain("Overlaps");
  expect(await window.text(card("parser"))).toContain("2 commits");

  await window.go("/settings");
  await window.click("Check the set-up");
  await window.waitForText("set up in 11 work trees", "dialog");
  expect(await window.text("dialog")).not.toContain(`${HARNESSES["claude-code"].stop} never`);
  expect(await window.accessibilityViolations()).toEqual([]);
});

test("the operator has a tree adopt a peer, reads it, and disconnects", async ({ home }) => {
  const shop = project(home, "shop");
  const parser = shop.worktree("parser");
  await home.ok(["peer", "add", "heron"]);
  await home.ok(["connect", "claude-code", "--dir", shop.path]);
  const window = await home.openWindow();
  await window.go("/settings");
  await window.click("Adopt a peer in parser");
  await window.type("Peer", "heron");
  await window.click("Adopt");
  await window.waitForText(/parser parser Claude Code heron/, "[aria-label=Agents]");

  const agent = await Agent.start(home, { cwd: parser.path, connected: true });
  expect(await agent.boot()).toContain("Called “heron”");
  await until(
    "the first survey",
    () => home.sql("SELECT 1 FROM stays WHERE followed NOT NULL").length,
  );
  parser.write({ "draft.txt": "" });
  await window.click("heron", "[aria-label=Agents]");
  await window.click("Check its work tree");
  await window.waitForText("1 uncommitted file", "[aria-label=Claims]");

  await window.go("/settings");
  await window.click("Connect or disconnect");
  await window.click("Disconnect");
  await window.waitForText("disconnected from 2 work trees", "dialog");
  expect(parser.git("status", "--porcelain", "--ignored")).toBe("?? draft.txt");
  await window.click("Done");
  await window.waitForText(/parser parser Not yet heron/, "[aria-label=Agents]");
});

test("the dialog connects each agent, for the operator alone or for the team", async ({ home }) => {
  const shop = project(home, "shop");
  await home.ok(["import", "git", shop.path]);
  const window = await home.openWindow();
  await window.go("/settings");
  await window.click("Connect or disconnect");
  const agents = ["Claude Code", "Codex", "Gemini CLI", "Cursor", "OpenCode"];
  expect(await window.texts("dialog option")).toEqual([...agents, "Me alone", "The whole team"]);
  await window.choose("Agent", "opencode");
  await window.waitForText("user/.config/opencode/plugins/wakeline.js", "dialog");
  expect(await window.accessibilityViolations()).toEqual([]);

  await window.choose("For", "shared");
  await window.waitForText("shop/.opencode/plugins/wakeline.js", "dialog");
  await window.click("Connect", "dialog");
  await window.waitForText("OpenCode is connected in 1 work tree", "dialog");
  expect(shop.git("status", "--porcelain")).toBe("?? .opencode/");
});

test("a claim whose source was too slow is read again, with no new event", async ({ home }) => {
  const heron = await Lane.open(home, "heron", project(home));
  heron.tree.write({ "draft.txt": "" });
  await heron.survey();
  const { env, release } = slowGit(home);
  const window = await home.openWindow({ env });
  await window.click("heron", ".card h3");
  await window.waitForText("1 uncommitted file Unverified", PANEL);
  await window.settle();
  release();
  await window.waitForText("1 uncommitted file Fresh", PANEL);
});

test("a bare repository does not hold up the offer to connect another", async ({ home }) => {
  const [archive, shop] = [project(home, "archive"), project(home, "shop")];
  const bare = archive.clone("archive.git", "--bare");
  for (const { path } of [bare, shop]) await home.ok(["import", "git", path]);
  await (await home.openWindow()).waitForText("shop", "[aria-label='Connect your agents']");
});
