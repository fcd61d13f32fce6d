import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "vitest";
import { expect, type Home, test } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";
import { slowGit } from "../support/slow-git.ts";

async function setUp(home: Home) {
  const main = project(home);
  return { main, heron: await Lane.open(home, "heron", main.worktree("parser")) };
}

test("claims follow the work tree, and unchanged state adds no event", async ({ home }) => {
  const { main, heron } = await setUp(home);
  expect(await heron.survey()).toEqual({});
  main.commit();
  expect((await heron.survey()).branch.text).toBe("parser is 1 commit behind main");

  heron.tree.commit({ files: { "a.txt": "a" } });
  heron.tree.write({ "shared.txt": "edit", "new dir/é.txt": "new", ".mcp.json": "{}" });
  const claims = await heron.survey();
  expect(claims).toMatchObject({
    branch: { state: "fresh", text: "parser is 1 commit ahead of main and 1 behind" },
    uncommitted: { text: "2 uncommitted files", reading: "new dir/é.txt, shared.txt" },
    merge: { state: "fresh", class: "merge-eligibility", text: "parser merges cleanly into main" },
  });
  const { head } = await home.receipt(["roster"]);
  await Promise.all([heron.survey(), heron.survey(), heron.claims()]);
  expect((await home.receipt(["roster"])).head).toEqual(head);

  heron.tree.commit({ files: {} });
  const between = await heron.claims();
  expect(between.branch).toMatchObject({ state: "stale", reason: "parser moved" });
  expect(between.uncommitted).toBeUndefined();
  expect((await home.ok(["attention"])).items).toEqual([]);
  expect((await heron.survey()).branch).toMatchObject({
    id: claims.branch.id,
    state: "fresh",
    text: "parser is 2 commits ahead of main and 1 behind",
  });
});

describe("a merged branch closes its claims, with no further turn", () => {
  for (const how of ["--ff-only", "--no-ff", "--squash"]) {
    test(how, async ({ home }) => {
      const { main, heron } = await setUp(home);
      heron.tree.commit();
      heron.tree.commit();
      const source = ["--source", `merge:${main.path}#main..parser`];
      await heron.as("claim", "add", "Ready", "--ttl", "1h", "--next", "Merge", ...source);
      expect(Object.keys(await heron.survey()).sort()).toEqual(["branch", "merge", "own"]);
      main.git("merge", how, "parser");
      main.commit({ files: {} });
      main.commit();
      expect(await heron.claims()).toEqual({});
      expect(await heron.survey()).toEqual({});
    });
  }

  test("on the remote, when the local base lags and the tree is gone", async ({ home }) => {
    const origin = project(home, "origin");
    const clone = origin.clone("clone");
    const heron = await Lane.open(home, "heron", clone.worktree("parser"));
    heron.tree.commit();
    heron.tree.git("push", "origin", "parser");
    await heron.sleep();
    expect((await heron.claims()).merge.state).toBe("fresh");
    origin.git("merge", "--squash", "parser");
    origin.commit({ files: {}, message: "Parser (#1)" });
    clone.git("fetch");
    clone.git("worktree", "remove", heron.tree.path);
    expect(await heron.claims()).toEqual({});
    expect((await heron.deeds())[0].landed.branch).toBe("origin/main");
  });
});

test("a merge closes no claim about another repository or another base", async ({ home }) => {
  const { main, heron } = await setUp(home);
  const other = main.clone("other");
  other.git("branch", "parser");
  main.git("branch", "release");
  heron.tree.commit();
  const sources = {
    here: "merge:src#main..parser",
    "other repository": `merge:${other.path}#main..parser`,
    "other base": `merge:${main.path}#release..parser`,
  };
  for (const [text, source] of Object.entries(sources)) {
    await heron.as("claim", "add", text, "--ttl", "1h", "--next", "Merge", "--source", source);
  }
  await heron.survey();
  main.git("merge", "--no-ff", "parser");
  expect((await home.ok(["claim", "list"])).claims).toMatchObject([
    { text: "other base", state: "fresh" },
    { text: "other repository", state: "fresh" },
  ]);
});

test("a Git that is too slow leaves a claim unverified for that read, and does not lapse it", async ({
  home,
}) => {
  const heron = await Lane.open(home, "heron", project(home));
  heron.tree.write({ "draft.txt": "" });
  await heron.survey();
  const { claims } = await home.ok(["claim", "list"], { env: slowGit(home).env });
  expect(claims).toMatchObject([
    { state: "unverified", reason: "its source was not read in time" },
  ]);
  expect((await heron.claims()).uncommitted.state).toBe("fresh");
});

test("a crash in the middle of a read still leaves the claims of where it stopped", async ({
  home,
}) => {
  const agent = home.start("sleep", ["600"]);
  const heron = await Lane.open(
    home,
    "heron",
    project(home).worktree("queue"),
    "--pid",
    `${agent.pid}`,
  );
  heron.tree.commit();
  await heron.survey();
  heron.tree.write({ "draft.txt": "" });

  const git = slowGit(home);
  const reading = home.ok(["claim", "list"], { env: git.env });
  await git.hanging();
  await home.stop(agent);
  expect((await home.ok(["log", "--kind", "lease.lapsed"])).events).toHaveLength(1);
  git.release();
  await reading;
  expect((await heron.claims()).uncommitted).toMatchObject({ reading: "draft.txt" });
  expect(await heron.selfView()).toContain("Uncommitted then: “draft.txt”");
});

test("a branch and a folder that start like a key are found again", async ({ home }) => {
  const branch = "sk-fix-login-redirect-loop";
  const main = project(home, "sk-learn-compatible-estimators");
  const heron = await Lane.open(home, "heron", main.worktree(branch));
  heron.tree.commit();
  const source = `merge:${main.path}#main..${branch}`;
  await heron.as("claim", "add", branch, "--ttl", "1h", "--next", "Merge", "--source", source);
  await heron.survey();
  expect(await heron.claims()).toMatchObject({
    own: { state: "fresh", text: branch, sourceAuthority: source },
    merge: { state: "fresh", sourceAuthority: source },
  });
  expect(await heron.deeds()).toHaveLength(1);
  const { repositories } = await home.ok(["repository", "list"]);
  expect(repositories).toMatchObject([{ name: "sk-learn-compatible-estimators" }]);
  expect(repositories[0].locations).not.toContainEqual(expect.objectContaining({ missing: true }));

  main.git("merge", branch);
  expect(await heron.claims()).toEqual({});
});

test("the base branch is configured, or is origin's for work on the base itself", async ({
  home,
}) => {
  const clone = project(home, "origin").clone("shop");
  const heron = await Lane.open(home, "heron", clone);
  clone.git("branch", "next");
  await home.ok(["config", "set", "base_branches.shop", "next"]);
  clone.commit();
  expect((await heron.survey()).branch.text).toBe("main is 1 commit ahead of next");
  clone.git("switch", "--detach");
  expect((await heron.survey()).branch.text).toBe("HEAD is 1 commit ahead of next");
  home.file("home/config.toml", "");
  clone.switch("main");
  expect((await heron.survey()).branch.text).toBe("main is 1 commit ahead of origin/main");
});

test("a repository with no commit yet has uncommitted work, and then a deed", async ({ home }) => {
  const heron = await Lane.open(home, "heron", home.repository());
  heron.tree.write({ "a.txt": "a" });
  expect(Object.keys(await heron.survey())).toEqual(["uncommitted"]);
  heron.tree.commit();
  expect(await heron.survey()).toEqual({});
  expect(await heron.deeds()).toHaveLength(1);
});

test("only checks that the operator enabled run, once for each state of the tree", async ({
  home,
}) => {
  const { heron } = await setUp(home);
  const check = (name: string, more: string) =>
    `[checks.${name}]\ncommand = "echo ${name} >> ../runs; test ! -e broken"\n${more}\n`;
  const elsewhere = check("far", 'automatic = true\nrepository = "other"');
  home.file("home/config.toml", check("on", "automatic = true") + check("off", "") + elsewhere);
  const runs = () => readFileSync(join(home.root, "runs"), "utf8");

  const [{ check: claim }] = await Promise.all([heron.survey(), heron.survey()]);
  expect([claim.state, runs()]).toEqual(["fresh", "on\n"]);
  heron.tree.commit({ files: { broken: "" } });
  expect([(await heron.claims()).check.state, runs()]).toEqual(["stale", "on\n"]);
  expect((await heron.survey()).check).toMatchObject({ id: claim.id, refuted: true });
  await heron.survey();
  expect(runs()).toBe("on\non\n");
  await home.ok(["claim", "refresh", claim.id]);
  expect(runs()).toBe("on\non\non\n");
});

describe("an overlap", () => {
  test("shows on both cards and self-views, until one side is merged", async ({ home }) => {
    const { main, heron } = await setUp(home);
    const tern = await Lane.open(home, "tern", main.clone("elsewhere"));
    heron.tree.commit({ files: { "shared.txt": lines({ 1: "heron" }), "own.txt": "" } });
    expect((await heron.survey()).overlap).toBeUndefined();

    tern.tree.write({ "shared.txt": lines({ 18: "tern" }) });
    expect((await tern.survey()).overlap).toMatchObject({
      state: "fresh",
      text: "Overlaps with heron in shared.txt",
      sourceAuthority: expect.stringMatching(/^git-overlap:p_/),
    });
    const [first] = (await home.ok(["peer", "show", "heron"])).claims;
    expect(first.text).toBe("Overlaps with tern in shared.txt");
    expect(await heron.selfView()).toContain("Overlaps with tern in shared.txt");
    expect(await tern.selfView()).toContain("Overlaps with heron in shared.txt");
    expect((await home.ok(["attention"])).items).toMatchObject([{ kind: "overlap" }]);

    main.git("merge", "parser");
    expect((await tern.claims()).overlap).toBeUndefined();
    expect((await home.ok(["attention"])).items).toEqual([]);
  });

  test("is not stated with work that was merged after its tree was last read", async ({ home }) => {
    const { main, heron } = await setUp(home);
    heron.tree.commit({ files: { "shared.txt": lines({ 1: "heron" }) } });
    await heron.survey();
    const tern = await Lane.open(home, "tern", main.worktree("queue"));
    main.git("merge", "parser");
    tern.tree.write({ "shared.txt": lines({ 18: "tern" }) });
    expect(Object.keys(await tern.survey()).sort()).toEqual(["branch", "uncommitted"]);
  });

  test("is not shared commits, an undone change or another repository", async ({ home }) => {
    const { main, heron } = await setUp(home);
    heron.tree.commit({ files: { "shared.txt": lines({ 1: "heron" }) } });
    await (await Lane.open(home, "stacked", heron.tree.worktree("stacked"))).survey();
    const undone = await Lane.open(home, "undone", main.worktree("undone"));
    undone.tree.git("revert", "--no-edit", undone.tree.commit({ files: { "shared.txt": "x" } }));
    await undone.survey();
    const other = home.repository("other");
    other.commit();
    other.write({ "shared.txt": "x" });
    await (await Lane.open(home, "stranger", other)).survey();
    expect(Object.keys(await heron.survey()).sort()).toEqual(["branch", "merge"]);
  });
});

test("the self-view says where the last wake stopped, and what has been dealt with", async ({
  home,
}) => {
  const { main, heron } = await setUp(home);
  const commit = heron.tree.commit({ message: "Parse dates" });
  heron.tree.write({ "notes.txt": "half done" });
  await heron.sleep();
  await heron.wake();
  const view = await heron.selfView();
  expect(view).toContain("on branch “parser”, with 1 uncommitted file and 1 unmerged commit");
  expect(view).toContain("Uncommitted then: “notes.txt”");
  expect(view).toContain(`Unmerged then: “${commit.slice(0, 7)} Parse dates”`);

  main.git("merge", "parser");
  expect(await heron.selfView()).not.toContain("Unmerged then");
  const { data } = await home.receipt(["roster"]);
  await home.ok(["rebuild"]);
  expect((await home.receipt(["roster"])).data).toEqual(data);
});
