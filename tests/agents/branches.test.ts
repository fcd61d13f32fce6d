// A peer's branch is followed where its own work tree does not have it checked out.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Coder, commitCommand } from "../support/coder.ts";
import { expect, type Home, test } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";

const CLAIMS = ["cart is 1 commit ahead of main", "cart merges cleanly into main"];
const CHANGES = { branch: { name: "cart", ahead: 1 }, uncommitted: [] };

const claimsOf = async (home: Home, peer: string) =>
  (await home.ok(["claim", "list", "--peer", peer])).claims.map(({ text }: any) => text).toSorted();
const needs = async (home: Home) => (await home.ok(["attention"])).items.map((it: any) => it.kind);

/** The agent makes a work tree inside its own, and changes the first line of `shared.txt` there. */
async function visit(home: Home, peer: string, folder: string, branch: string) {
  const coder = await Coder.inTurn(home, peer, folder);
  const tree = `.claude/worktrees/${branch}`;
  await coder.shell(`git worktree add -q -b ${branch} ${tree}`);
  await coder.shell(`cd ${tree} && sed -i 1s/.*/${peer}/ shared.txt && git commit -qam ${peer}`);
  await coder.agent.stop();
  await home.ok(["survey", peer]);
}

test("a branch in a work tree made in mid-run has its diff and its overlaps", async ({ home }) => {
  const main = project(home);
  const tern = await Lane.open(home, "tern", main.worktree("tax"));
  tern.tree.commit({ files: { "shared.txt": lines({ 0: "tern" }) } });
  await tern.survey();
  await visit(home, "heron", main.path, "cart");
  expect(await home.ok(["changes", "heron"])).toMatchObject({
    ...CHANGES,
    files: [{ path: "shared.txt" }],
  });
  const clash = "Overlaps with heron in shared.txt, where the two branches conflict";
  expect((await tern.claims()).overlap.text).toBe(clash);
  expect((await tern.survey()).overlap.text).toBe(clash);

  main.git("worktree", "remove", ".claude/worktrees/cart");
  expect(await claimsOf(home, "heron")).toEqual(expect.arrayContaining(CLAIMS));
  expect(await home.ok(["changes", "heron"])).toMatchObject(CHANGES);
  main.git("branch", "-D", "cart");
  await expect.poll(() => claimsOf(home, "heron")).toEqual([]);
  expect((await tern.claims()).overlap).toBeUndefined();
});

test("peers that start in one folder overlap by their branches alone", async ({ home }) => {
  const main = project(home);
  main.write({ "draft.txt": "in the folder of both" });
  await visit(home, "heron", main.path, "cart");
  await visit(home, "tern", main.path, "tax");
  expect(await claimsOf(home, "heron")).toContain(
    "Overlaps with tern in shared.txt, where the two branches conflict",
  );
});

test.for(["waits", "ended before", "ends after"])(
  "finished work stays ready after a checkout in its folder, when the agent %s",
  async (when, { home }) => {
    const main = project(home);
    const heron = await Coder.inTurn(home, "heron", main.path);
    await heron.shell(`git switch -qc cart && ${commitCommand("Add a cart")}`);
    await heron.agent.stop();
    if (when === "ended before") await heron.agent.end();
    await home.ok(["survey", "heron"]);

    main.switch("main");
    main.write({ "mine.txt": "the person's" });
    if (when === "ends after") await heron.agent.end();
    expect(await needs(home)).toEqual(["ready"]);
    await home.ok(["survey", "heron"]);
    expect(await claimsOf(home, "heron")).toEqual(CLAIMS);
    expect(await home.ok(["changes", "heron"])).toMatchObject(CHANGES);

    main.git("merge", "cart");
    await expect.poll(() => needs(home)).toEqual([]);
  },
);

test("an agent that switches branches itself is followed", async ({ home }) => {
  const heron = await Coder.inTurn(home, "heron", project(home).path);
  for (const branch of ["tax", "cart"]) {
    await heron.agent.prompt();
    await heron.shell(`git switch -qc ${branch} main && ${commitCommand(branch)}`);
    await heron.agent.stop();
    await home.ok(["survey", "heron"]);
  }
  expect(await claimsOf(home, "heron")).toEqual(CLAIMS);
});

test("no check runs for a branch that is no longer checked out", async ({ home }) => {
  const check = "test ! -e broken && touch ../passed";
  home.file("home/config.toml", `[checks.tests]\ncommand = "${check}"\nautomatic = true\n`);
  const heron = await Lane.open(home, "heron", project(home));
  heron.tree.git("switch", "--create", "cart");
  heron.tree.commit({ files: { broken: "" } });
  await heron.sleep();
  await heron.survey();
  heron.tree.switch("main");
  expect((await heron.survey()).check.state).toBe("stale");
  expect(existsSync(join(home.root, "passed"))).toBe(false);
});

test.for(["merged", "deleted"])(
  "a branch outlives its work tree, until it is %s",
  async (fate, { home }) => {
    const main = project(home);
    const heron = await Lane.open(home, "heron", main.worktree("cart"));
    heron.tree.commit();
    await heron.sleep();
    await heron.survey();
    main.git("worktree", "remove", heron.tree.path);
    expect(await claimsOf(home, "heron")).toEqual(CLAIMS);
    expect(await heron.selfView()).toContain("Unmerged then");

    if (fate === "merged") main.git("merge", "cart");
    else main.git("branch", "-D", "cart");
    expect(await claimsOf(home, "heron")).toEqual([]);
    expect(await heron.selfView()).toContain(
      fate === "merged" ? "None of that work is unmerged" : "not known to be merged",
    );
  },
);
