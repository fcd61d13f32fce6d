// Repositories that are unusual or hostile, read with this machine's Git and with the oldest supported.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, utimesSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe } from "vitest";
import { OLD_GIT_VERSION, oldGitFolder } from "../../scripts/lib/old-git.js";
import { Agent, test as base, expect, type Home, Repository, until } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";

const add = (source: string) => [
  ...["claim", "add", "It holds", "--ttl", "1h", "--next", "Look"],
  ...["--source", source],
];

async function finding(home: Home, dir: string, subject: string, env = {}) {
  const { stdout } = await home.run(["--json", "doctor", "--dir", dir], { env });
  return JSON.parse(stdout).data.findings.find((finding: any) => finding.subject === subject);
}

/** A program that notes its runs, for a repository's config to name. */
function tripwire(home: Home) {
  const log = home.file("tripped", "");
  const path = home.file("tripwire", `#!/bin/sh\necho "$@" >> ${log}\nexit 1\n`);
  chmodSync(path, 0o755);
  return { path, runs: () => readFileSync(log, "utf8") };
}

/** A partial clone, with a branch that needs objects which a later fetch left on the remote. */
async function partialClone(home: Home, filter: string) {
  const origin = project(home, "origin");
  origin.commit({ files: { "shared.txt": lines({ 10: "early" }) } });
  origin.git("config", "uploadpack.allowFilter", "true");
  const clone = origin.clone("clone", `--filter=${filter}`);
  const heron = await Lane.open(home, "heron", clone.worktree("parser"));
  heron.tree.commit({ message: "Parse", files: { "shared.txt": lines({ 1: "a", 10: "early" }) } });
  origin.commit({ files: { "shared.txt": lines({ 10: "early", 18: "later" }) } });
  clone.git("fetch");
  return { clone, heron };
}

const GITS = [
  { name: "this machine's Git", folder: "" },
  { name: `Git ${OLD_GIT_VERSION}`, folder: oldGitFolder() },
];

describe.for(GITS)("with $name", ({ folder }) => {
  const test = base.skipIf(folder === null);
  base.beforeEach(({ home }) => {
    if (folder) home.env.PATH = [folder, home.env.PATH].join(delimiter);
  });

  test("connect, doctor, the hooks and trial merges work", async ({ home }) => {
    const main = project(home);
    const tree = main.worktree("parser");
    await home.ok(["connect", "claude-code", "--dir", main.path]);
    expect(await finding(home, main.path, "Git")).toMatchObject({
      verdict: "ok",
      text: expect.stringContaining(folder ? OLD_GIT_VERSION : "version"),
    });
    const agent = await Agent.start(home, { cwd: tree.path });
    expect(await agent.boot()).toContain("branch “parser”");
    tree.commit({ files: { "shared.txt": lines({ 1: "ours" }) } });
    main.commit({ files: { "shared.txt": lines({ 18: "theirs" }) } });
    await agent.stop();
    const merge = async (read: string[]) =>
      (await home.ok(read)).claims.find(({ aspect }: any) => aspect === "merge");
    const clean = await until("the merge", () => merge(["claim", "list"]));
    expect(clean).toMatchObject({ state: "fresh", text: "parser merges cleanly into main" });

    main.commit({ files: { "shared.txt": lines({ 1: "theirs" }) } });
    expect(await merge(["survey", "parser"])).toMatchObject({
      text: "parser conflicts with main",
      reason: expect.stringContaining("in shared.txt"),
    });
    main.commit({ files: { "shared.txt": lines({ 1: "ours", 18: "theirs" }) } });
    expect(await merge(["survey", "parser"])).toBeUndefined();
    expect((await home.ok(["peer", "show", "parser"])).deeds).toBe(1);
  });

  test("no read runs a program that the repository or its submodule configures", async ({
    home,
  }) => {
    const attributes = { ".gitattributes": "*.txt merge=x filter=x diff=x\n*.md filter=y\n" };
    const library = project(home, "library");
    library.commit({ files: { ".gitattributes": "* filter=inner\n", "a.txt": "one" } });
    const main = project(home);
    main.commit({ files: { ...attributes, "a.txt": "one", "a.md": "one" } });
    const heron = await Lane.open(home, "heron", main.worktree("parser"));
    const { tree } = heron;
    tree.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "lib");
    tree.commit({ files: { "shared.txt": lines({ 1: "ours" }) } });
    main.commit({ files: { "shared.txt": lines({ 18: "theirs" }) } });
    const signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----";
    const signed = tree.git("cat-file", "commit", "HEAD").replace("\n\n", `\n${signature}\n\n`);
    const id = tree.git("hash-object", "-w", "-t", "commit", home.file("signed", signed));
    tree.git("update-ref", "-m", "commit: Signed", "HEAD", id);

    // Edits of the same size, and a touch, are what Git needs a filter for.
    const lib = new Repository(join(tree.path, "lib"), home.env);
    tree.write({ "a.txt": "two", "a.md": "two", "lib/a.txt": "two" });
    utimesSync(join(tree.path, ".gitattributes"), 1, 1);
    const wire = tripwire(home);
    for (const hook of [
      "post-index-change",
      "reference-transaction",
      "post-checkout",
      "post-merge",
    ]) {
      chmodSync(home.file(`hooks/${hook}`, `#!/bin/sh\n${wire.path} ${hook}\n`), 0o755);
    }
    const programs = [
      ...["merge.x.driver", "filter.x.clean", "filter.x.smudge", "filter.y.process"],
      ...["diff.x.textconv", "diff.x.command", "diff.external", "core.pager", "pager.status"],
      ...["credential.helper", "core.sshCommand", "core.fsmonitor"],
    ];
    const settings = {
      ...Object.fromEntries(programs.map((key) => [key, `${wire.path} ${key}`])),
      "gpg.program": wire.path,
      "log.showSignature": "true",
      "filter.x.required": "true",
      "merge.renormalize": "true",
      "status.submoduleSummary": "true",
      "core.hooksPath": join(home.root, "hooks"),
    };
    for (const [key, value] of Object.entries(settings)) tree.git("config", key, value);
    for (const key of ["filter.inner.clean", "core.fsmonitor"]) {
      lib.git("config", key, `${wire.path} lib ${key}`);
    }

    home.file("home/config.toml", `[checks.tests]\ncommand = "true"\nautomatic = true\n`);
    const undecided = {
      state: "unverified",
      reason: expect.stringContaining("merge driver can merge shared.txt"),
    };
    expect(await heron.as(...add("merge:.#main..parser"))).toMatchObject(undecided);
    expect(await heron.survey()).toMatchObject({
      merge: undecided,
      uncommitted: { state: "fresh", reading: "a.md, a.txt, lib" },
      check: { state: "fresh" },
    });
    await home.ok(["import", "git", tree.path]);
    await home.run(["doctor", "--dir", tree.path]);
    await heron.sleep();
    await heron.wake();
    await heron.selfView();
    expect(wire.runs()).toBe("");

    // Plain Git does run them.
    expect(() => tree.git("status")).toThrow();
    expect(wire.runs()).toContain("filter");
  });

  test.for(["blob:none", "tree:0"])(
    "a clone with --filter=%s is read as far as it can be, and nothing is fetched",
    async (filter, { home }) => {
      const { clone, heron } = await partialClone(home, filter);
      const wire = tripwire(home);
      clone.git("config", "remote.origin.uploadpack", wire.path);
      heron.tree.write({ "draft.txt": "" });
      expect(await heron.survey()).toMatchObject({
        branch: { state: "fresh", text: "parser is 1 commit ahead of origin/main and 1 behind" },
        uncommitted: { state: "fresh" },
        merge: { state: "unverified", text: "Whether parser merges into origin/main is unknown" },
      });
      expect(await heron.deeds()).toMatchObject([{ text: "Parse" }]);
      expect((await home.ok(["import", "git", clone.path])).commits).toBe(2);
      expect(wire.runs()).toBe("");
    },
  );

  test("an orphan branch is ahead, and its merge is unknown", async ({ home }) => {
    const heron = await Lane.open(home, "heron", project(home).worktree("parser"));
    heron.tree.git("switch", "--orphan", "pages");
    heron.tree.commit();
    expect(await heron.survey()).toMatchObject({
      branch: { state: "fresh", text: "pages is 1 commit ahead of main and 1 behind" },
      merge: { state: "unverified", reason: expect.stringContaining("unrelated histories") },
    });
    expect(await heron.deeds()).toHaveLength(1);
  });

  test("a branch with two merge bases merges, and overlaps", async ({ home }) => {
    const main = project(home);
    const heron = await Lane.open(home, "heron", main.worktree("parser"));
    const ours = heron.tree.commit({ files: { "ours.txt": "" } });
    const theirs = main.commit({ files: { "theirs.txt": "" } });
    heron.tree.git("merge", "--no-edit", theirs);
    main.git("merge", "--no-edit", ours);
    heron.tree.commit({ files: { "shared.txt": "heron" } });
    expect(main.git("merge-base", "--all", "main", "parser").split("\n")).toHaveLength(2);
    expect((await heron.survey()).merge.state).toBe("fresh");
    const tern = await Lane.open(home, "tern", main.worktree("queue"));
    tern.tree.write({ "shared.txt": "tern" });
    expect((await tern.survey()).overlap.text).toBe("Overlaps with heron in shared.txt");
  });

  test("a damaged index leaves only the uncommitted files unknown", async ({ home }) => {
    const heron = await Lane.open(home, "heron", project(home).worktree("parser"));
    heron.tree.commit();
    home.file("project/.git/worktrees/parser/index", "not an index");
    await heron.sleep();
    expect(await heron.survey()).toMatchObject({
      merge: { state: "fresh" },
      uncommitted: { state: "unverified", reason: expect.stringContaining("index") },
    });
    expect(await heron.selfView()).toContain(
      "with an unknown number of uncommitted files and 1 unmerged commit",
    );
  });

  test("folders whose names are not UTF-8 are read like any other", async ({ home }) => {
    // Node cannot name them, so a shell does, and a link leads there.
    const script = `name=$(printf 'caf\\351'); mkdir "$name"; ln -s "$name" link`;
    execFileSync("sh", ["-c", script], { cwd: home.root });
    const main = project(home, "link/shop");
    const tree = main.worktree("parser");
    const write = (text: string) =>
      execFileSync("sh", ["-c", `mkdir -p $(printf '\\351'); echo ${text} > $(printf '\\351/a')`], {
        cwd: tree.path,
      });
    home.file("home/config.toml", `[checks.tests]\ncommand = "true"\nautomatic = true\n`);
    expect((await home.ok(["import", "git", "."], { cwd: main.path })).commits).toBe(1);
    const { repositories } = await home.ok(["repository", "list"]);
    expect(repositories[0].locations).toMatchObject([{ missing: false }]);
    const heron = await Lane.open(home, "heron", tree);
    write("one");
    tree.commit({ files: {} });
    write("two");
    expect(await heron.survey()).toMatchObject({
      merge: { state: "fresh" },
      uncommitted: { state: "fresh", reading: "\uFFFD/a" },
      check: { state: "fresh" },
    });
    expect(await heron.deeds()).toHaveLength(1);
    const own = await home.ok(add("git:.#HEAD"), { token: heron.token, cwd: tree.path });
    expect(own.state).toBe("fresh");
    write("three");
    expect((await heron.claims()).check.state).toBe("stale");

    await home.ok(["connect", "claude-code"], { cwd: main.path });
    const agent = await Agent.start(home, { cwd: main.path, connected: true });
    expect(await agent.boot()).toContain("branch “main”");
  });

  test("a `.bare` layout is named after its folder, and is read under safe.bareRepository", async ({
    home,
  }) => {
    const origin = project(home, "origin");
    const bare = origin.clone("shop/.bare", "--bare");
    home.file("shop/.git", "gitdir: ./.bare\n");
    const heron = await Lane.open(home, "heron", bare.worktree("parser"));
    heron.tree.commit();
    home.file("user/.gitconfig", "[safe]\nbareRepository = explicit\n");
    expect((await heron.survey()).merge.state).toBe("fresh");
    expect((await heron.claims()).branch.state).toBe("fresh");
    await home.ok(["import", "git", bare.path]);
    expect((await home.ok(["repository", "list"])).repositories).toMatchObject([{ name: "shop" }]);
  });
});

base("a folder that Git refuses under safe.directory has the cause named", async ({ home }) => {
  const heron = await Lane.open(home, "heron", project(home));
  const { path } = heron.tree;
  // Git's own switch for acting as if another user owned every repository.
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" };
  const cause = expect.stringMatching(/dubious ownership.*safe\.directory/);
  expect(await finding(home, path, "Repository", env)).toMatchObject({
    verdict: "problem",
    text: cause,
  });
  for (const args of [
    ["survey", "heron"],
    ["import", "git", path],
    ["connect", "claude-code", "--dir", path],
  ]) {
    expect((await home.refused(args, { env })).message).toEqual(cause);
  }
  expect(await finding(home, path, "Repository")).toBeUndefined();
  expect(await finding(home, home.folder("plain"), "Repository", env)).toBeUndefined();
});

base("doctor says when the reflog is turned off", async ({ home }) => {
  const tree = project(home);
  expect(await finding(home, tree.path, "Reflog")).toBeUndefined();
  tree.git("config", "core.logAllRefUpdates", "no");
  expect(await finding(home, tree.path, "Reflog")).toMatchObject({ verdict: "problem" });
});

describe("the base branch", () => {
  async function withTrunk(home: Home, name: string) {
    const main = project(home);
    main.git("branch", "--move", name);
    const heron = await Lane.open(home, "heron", main.worktree("parser"));
    heron.tree.commit();
    return heron;
  }

  base("is found when it is called dev, with no origin", async ({ home }) => {
    const heron = await withTrunk(home, "dev");
    expect((await heron.survey()).branch.text).toBe("parser is 1 commit ahead of dev");
    expect(await finding(home, heron.tree.path, "Base branch")).toBeUndefined();
  });

  base("is said to be unknown until the operator names it", async ({ home }) => {
    const heron = await withTrunk(home, "stable");
    const doctor = () => finding(home, heron.tree.path, "Base branch");
    await heron.sleep();
    expect((await heron.survey()).branch).toMatchObject({
      state: "unverified",
      text: "Unmerged commits on parser: unknown",
      reason: "no base branch was found",
    });
    expect(await heron.selfView()).toContain("an unknown number of unmerged commits");
    expect(await doctor()).toMatchObject({ verdict: "warning" });

    await home.ok(["config", "set", "base_branches.project", "stabel"]);
    expect((await doctor()).text).toContain("stabel, which the config names, does not exist");
    await home.ok(["config", "set", "base_branches.project", "stable"]);
    const { claims } = await home.ok(["survey", "heron"]);
    expect(claims.map(({ state }: any) => state)).toEqual(["fresh", "fresh"]);
    expect(await doctor()).toBeUndefined();
  });
});
