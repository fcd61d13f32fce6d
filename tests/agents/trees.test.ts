// A work tree is known by its repository and Git's id for it, and its peers outlive it.
import { cpSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { Agent, CLI, expect, type Home, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";
import { OWN_PROCESSES, SECRET, team, visit } from "../support/runs.ts";

async function listedPeers(home: Home, dir: string) {
  const { worktrees } = await home.ok(["worktree", "list", "--dir", dir]);
  return worktrees.map((tree) => tree.peer?.name);
}

test("a moved repository, and a moved work tree, keep their peers", async ({ home }) => {
  const shop = project(home, "shop");
  const parser = shop.worktree("parser");
  await visit(home, shop.path);
  await visit(home, parser.path);

  const [store, grammar] = [join(home.root, "store"), join(home.root, "grammar")];
  shop.git("worktree", "move", parser.path, grammar);
  expect(await listedPeers(home, shop.path)).toEqual(["shop", "parser"]);
  expect(await visit(home, shop.worktree("lexer").path)).toContain("Called “lexer”");
  expect(await visit(home, grammar)).toContain("Called “parser”");
  renameSync(shop.path, store);
  const view = await visit(home, store);
  expect(view).toContain("Called “shop”");
  expect(view).toContain(SECRET);
  expect(Object.keys(await team(home)).sort()).toEqual(["lexer", "parser", "shop"]);
});

test("a second clone has a peer of its own", async ({ home }) => {
  const shop = project(home, "shop");
  await visit(home, shop.path);
  expect(await visit(home, shop.clone("copy").path)).toContain("Called “copy”");
  expect(await visit(home, shop.path)).toContain("Called “shop”");
});

test("another repository's tree at an old path is another peer", async ({ home }) => {
  const shop = project(home, "shop");
  const task = shop.worktree("task");
  await visit(home, task.path);
  await visit(home, shop.path);
  shop.git("worktree", "remove", task.path);

  const bank = home.repository("bank");
  bank.commit();
  bank.worktree("task");
  expect(await listedPeers(home, bank.path)).toEqual([undefined, undefined]);
  const inTree = await visit(home, task.path);
  expect(inTree).toContain("Called “task-2”");
  expect(inTree).not.toContain(SECRET);

  rmSync(shop.path, { recursive: true });
  home.repository("shop").commit();
  const inMain = await visit(home, shop.path);
  expect(inMain).toContain("Called “shop-2”");
  expect(inMain).not.toContain(SECRET);
});

test("one throwaway work tree after another is one lasting peer", async ({ home }) => {
  const shop = project(home, "shop");
  await visit(home, shop.path);
  let view;
  for (const name of ["cart", "tax", "gifts"]) {
    const tree = shop.worktree(name);
    view = await visit(home, tree.path);
    shop.git("worktree", "remove", tree.path);
  }
  expect(view).toContain(SECRET);
  expect(await team(home)).toEqual({ shop: "dormant", cart: "dormant" });
});

test("a peer that crashed in mid-turn is kept for its own branch", async ({ home }) => {
  const shop = project(home, "shop");
  const cart = shop.worktree("cart");
  const agent = await Agent.start(home, { cwd: cart.path });
  await agent.boot();
  await agent.prompt();
  await agent.crash();
  shop.git("worktree", "remove", cart.path);

  expect(await visit(home, shop.worktree("tax").path)).toContain("Called “tax”");
  const again = join(home.root, "again");
  shop.git("worktree", "add", "--quiet", again, "cart");
  expect(await visit(home, again)).toContain("Called “cart”");
});

test("a peer that the operator chose for a tree serves no other", async ({ home }) => {
  const shop = project(home, "shop");
  const cart = shop.worktree("cart");
  await home.ok(["peer", "add", "heron"]);
  await home.ok(["worktree", "adopt", "heron", "--dir", cart.path]);
  expect(await visit(home, cart.path)).toContain("Called “heron”");
  shop.git("worktree", "remove", cart.path);
  expect(await visit(home, shop.worktree("tax").path)).toContain("Called “tax”");
});

test("a released home's work tree keeps its peer, and can be moved from then on", async ({
  home,
}) => {
  cpSync(join(import.meta.dirname, "../fixtures/homes/2026-12-29/home"), home.path, {
    recursive: true,
  });
  const [{ path }] = home.sql(
    "SELECT body ->> 'text' AS path FROM events WHERE kind = 'worktree.assigned'",
  );
  const tree = project(home, "renamed");

  // In a sandbox, which has the repository at the path that the stored home knows.
  const kept = [home.root, CLI, process.execPath, join(import.meta.dirname, "../..")];
  const under = [
    ...[...OWN_PROCESSES, "--tmpfs", dirname(dirname(path))],
    ...kept.flatMap((file) => ["--bind", file, file]),
    ...["--bind", tree.path, path],
  ];
  const agent = await Agent.start(home, { cwd: home.root, under });
  expect(await agent.boot({ cwd: path })).toContain("Called “harbour”");
  await agent.end();
  expect(await visit(home, tree.path)).toContain("Called “harbour”");
});
