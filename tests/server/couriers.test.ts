// What a remote run's own machine finds between its hooks, in Git and in its agent's files.
import { credit } from "../support/coder.ts";
import { Agent, expect, type Home, test } from "../support/index.ts";
import { lines, project } from "../support/lanes.ts";
import { claims, Machine } from "../support/machine.ts";
import { team } from "../support/runs.ts";
import { Server } from "../support/server.ts";

async function landed(home: Home, peer: string) {
  const { deeds } = await home.ok(["deeds", peer]);
  return Object.fromEntries(deeds.map((deed) => [deed.text, deed.landed?.branch]));
}

test("work is seen to be squashed into the configured base branch, or dropped", async ({
  home,
}) => {
  await home.ok(["config", "set", "base_branches.shop", "next"]);
  const laptop = await new Machine().connect(await Server.start(home), "laptop");
  const { shop } = laptop;
  shop.branch("next");
  shop.branch("cart");
  const coder = await laptop.coder();
  await coder.agent.boot();
  await coder.agent.prompt();
  await coder.commit("Add the cart");
  await coder.commit("Add the tax");
  await coder.agent.stop();
  await expect.poll(() => claims(home, "shop")).toContain("cart is 2 commits ahead of next");

  await coder.agent.prompt();
  await coder.shell("git switch -qc attempt next");
  await coder.commit("Try coupons");
  await coder.agent.stop();
  await expect.poll(() => claims(home, "shop")).toContain("attempt is 1 commit ahead of next");

  // As when a pull request is squashed on its host, and then fetched.
  const squash = shop.git("commit-tree", "cart^{tree}", "-p", "next", "-m", "The cart (#1)");
  shop.git("switch", "--quiet", "--force-create", "next", squash);
  shop.git("branch", "--delete", "--force", "cart", "attempt");
  await coder.agent.stop();
  await expect
    .poll(() => credit(home))
    .toEqual({ shop: ["Add the cart", "Add the tax", "Try coupons (dropped)"] });
  await expect
    .poll(() => landed(home, "shop"))
    .toEqual({ "Add the cart": "next", "Add the tax": "next" });
});

test("another machine lands a peer's branch, and does not reword its work", async ({ home }) => {
  const server = await Server.start(home);
  const origin = project(home);
  const [north, south] = [new Machine(origin), new Machine(origin)];
  await north.connect(server, "north", { args: ["--peer", "heron"] });
  await south.connect(server, "south", { args: ["--peer", "wren"] });
  north.shop.branch("cart");
  const heron = await north.coder();
  await heron.agent.boot();
  await heron.agent.prompt();
  await heron.commit("Add the cart");
  await heron.agent.end();
  await heron.agent.exit();
  await expect
    .poll(() => north.files().filter((file) => file.includes("process.json")))
    .toEqual([]);
  expect(await claims(home, "heron")).toContain("cart merges cleanly into main");

  south.shop.git("fetch", "--quiet", north.shop.path, "cart:cart");
  south.shop.switch("cart");
  const wren = await south.coder();
  await wren.agent.boot();
  await wren.agent.prompt();
  await wren.shell("git commit -q --amend -m 'Words that heron never wrote'");
  await wren.shell("git switch -q main && git merge -q cart");
  await wren.agent.stop();
  await expect.poll(() => landed(home, "heron")).toEqual({ "Add the cart": "main" });
  await expect.poll(() => claims(home, "heron")).toEqual([]);
  expect(await credit(home)).toEqual({ heron: ["Add the cart"] });
});

test("branches in two work trees of one clone get a trial merge on their machine", async ({
  home,
}) => {
  const laptop = await new Machine().connect(await Server.start(home), "laptop");
  const change = async (name: string, line: number) => {
    const tree = laptop.shop.worktree(name);
    tree.commit({ files: { "shared.txt": lines({ [line]: name }) } });
    await (await laptop.coder({ cwd: tree.path })).agent.boot();
    await expect.poll(() => claims(home, name)).toContain(`${name} is 1 commit ahead of main`);
  };
  await change("cart", 1);
  await change("tax", 1);
  await change("docs", 18);

  const conflict = "in shared.txt, where the two branches conflict";
  await expect
    .poll(() => claims(home, "cart"))
    .toEqual(
      expect.arrayContaining(["Overlaps with docs in shared.txt", `Overlaps with tax ${conflict}`]),
    );
  await expect.poll(() => claims(home, "tax")).toContain(`Overlaps with cart ${conflict}`);
});

test("a commit too large for one request counts, and a shallow clone finds its repository", async ({
  home,
}) => {
  const server = await Server.start(home);
  const laptop = new Machine();
  laptop.shop.commit();
  const env = server.env(await server.key("laptop", "agent"));
  const [whole, shallow] = [laptop.shop.clone("whole"), laptop.shop.clone("shallow", "--depth=1")];
  for (const clone of [whole, shallow]) {
    clone.git("remote", "set-url", "origin", `https://${clone.head()}@example.com/shop`);
    clone.write({ "shared.txt": lines({ 1: clone.path }) });
  }
  await (await Agent.start(laptop.home, { cwd: shallow.path, env })).boot();
  const coder = await laptop.coder({ cwd: whole.path, env, connected: false });
  await coder.agent.boot();
  await coder.agent.prompt();
  await coder.shell("seq 210000 > data.txt && git add data.txt && git commit -qm 'Add the data'");
  await expect.poll(() => credit(home)).toEqual({ whole: ["Add the data"] });
  await expect.poll(() => claims(home, "whole")).toContain("Overlaps with shallow in shared.txt");
});

test("Escape shows on the card, though no hook tells of it", async ({ home }) => {
  const laptop = await new Machine().connect(await Server.start(home), "laptop");
  const { agent } = await laptop.coder();
  const transcript_path = laptop.home.file("claude/projects/shop/session.jsonl", "");
  await agent.boot({ transcript_path });
  await agent.prompt({ transcript_path });
  agent.reportStatus("idle");
  await expect
    .poll(async () => (await home.ok(["peer", "show", "shop"])).waiting?.reason)
    .toBe("interrupted");
});

test("a conversation of Codex's daemon ends with its terminal, or with the next one there", async ({
  home,
}) => {
  const server = await Server.start(home);
  const laptop = new Machine();
  const options = { cwd: laptop.shop.path, env: server.env(await server.key("laptop", "agent")) };
  const looksLike = ["codex", "app-server", "--listen", "unix://"];
  const daemon = await Agent.start(laptop.home, { ...options, harness: "codex", looksLike });
  const terminal = await Agent.start(laptop.home, { ...options, looksLike: ["codex"] });
  await daemon.boot({ session_id: "first" });
  await daemon.boot({ session_id: "second" });
  expect(await team(home)).toEqual({ shop: "waiting" });
  await terminal.exit();
  await expect.poll(() => team(home)).toEqual({ shop: "dormant" });
});
