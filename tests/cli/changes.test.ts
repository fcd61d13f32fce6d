import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";

const paths = ({ files }: any) => files.map((file: any) => file.path);

test("a branch shows what it changed since it forked, even once its tree is gone", async ({
  home,
}) => {
  const main = project(home);
  main.commit({ files: { "old.txt": lines({ 0: "moves" }) } });
  await home.ok(["import", "git", main.path]);
  const heron = await Lane.open(home, "heron", main.worktree("parser"));
  heron.tree.git("mv", "old.txt", "new name.txt");
  heron.tree.commit({ files: { "shared.txt": lines({ 9: "dates" }), ":(glob)*": "\0binary" } });
  heron.tree.write({ "draft.txt": "not committed" });
  main.commit({ files: { "later.txt": "only on main" } });

  const changes = await home.ok(["changes", "heron"]);
  expect(changes.branch).toMatchObject({
    name: "parser",
    base: "main",
    ahead: 1,
  });
  expect(changes.files).toMatchObject([
    { path: ":(glob)*", added: null, diff: expect.not.stringContaining("dates") },
    { path: "new name.txt", renamedFrom: "old.txt", added: 0, removed: 0, diff: "" },
    {
      path: "shared.txt",
      added: 1,
      removed: 1,
      diff: expect.stringMatching(/^@@.*\n-line 9\n\+dates\n/s),
    },
  ]);
  expect((await home.refused(["changes", "heron"], { token: heron.token })).code).toBe("denied");

  await heron.sleep();
  main.git("worktree", "remove", "--force", heron.tree.path);
  expect(await home.ok(["changes", "heron"])).toMatchObject({
    files: changes.files,
    uncommitted: [],
  });
  main.git("branch", "-D", "parser");
  expect((await home.refused(["changes", "heron"])).message).toContain("neither the work tree");
});

test("what is not committed is compared too, and nothing is staged for it", async ({ home }) => {
  const { tree } = await Lane.open(home, "heron", project(home).worktree("parser"));
  tree.commit({ files: { "gone.txt": "old\n", "kept.txt": lines({}), "shared.txt": "one\n" } });
  tree.git("mv", "kept.txt", "moved.txt");
  rmSync(join(tree.path, "gone.txt"));
  symlinkSync(home.file("outside.txt", "not in the tree\n"), join(tree.path, "link"));
  tree.write({
    "*": "diff --git a/x b/x\n--- a/x",
    "huge.log": "a line\n".repeat(200_000),
    "picture.png": "\0",
    "shared.txt": "two\n",
  });
  const index = resolve(tree.path, tree.git("rev-parse", "--git-path", "index").trim());
  const before = readFileSync(index);

  const notCompared = { added: null, diff: expect.stringMatching(/^Not compared/) };
  expect((await home.ok(["changes", "heron"])).uncommitted).toMatchObject([
    { path: "*", added: 2, diff: "new file\n@@ -0,0 +1,2 @@\n+diff --git a/x b/x\n+--- a/x" },
    { path: "gone.txt", removed: 1, diff: expect.stringMatching(/^deleted file.*\n-old$/s) },
    { path: "huge.log", ...notCompared },
    { path: "link", ...notCompared },
    { path: "moved.txt", renamedFrom: "kept.txt", diff: "" },
    { path: "picture.png", ...notCompared },
    { path: "shared.txt", added: 1, removed: 1, diff: "@@ -1 +1 @@\n-one\n+two" },
  ]);
  expect(readFileSync(index)).toEqual(before);

  const { stdout } = await home.run(["changes", "heron", "--file", "shared.txt"]);
  expect(stdout).toMatch(/\nshared.txt .*\+one\n\nNot committed: shared.txt .*\+two\n$/s);
});

test("a commit shows its message and files, with or without its repository", async ({ home }) => {
  const main = project(home);
  main.commit({ message: "Paint it\n\nIn red.", files: { "red.txt": "\u001b[31mred\u202E\n" } });
  await home.ok(["import", "git", main.path]);
  const [paint, first] = (await home.ok(["deeds", "ada"])).deeds.toSorted(
    (a: any, b: any) => b.seq - a.seq,
  );

  expect((await home.ok(["changes", "--commit", `${first.seq}`])).files).toMatchObject([
    { added: 20 },
  ]);
  const { stdout } = await home.run(["changes", "--commit", `${paint.seq}`]);
  expect(stdout).toContain("    Paint it\n\n    In red.\n");
  expect(stdout).toContain("+\\u{1b}[31mred\\u{202e}\n");

  rmSync(main.path, { recursive: true });
  const gone = await home.ok(["changes", "--commit", `${paint.seq}`]);
  expect(gone.commit).toMatchObject({
    message: "Paint it\n\nIn red.",
    unreadable: expect.any(String),
  });
  expect(paths(gone)).toEqual(["red.txt"]);
  await home.ok(["event", "erase", `${paint.seq}`, "--yes"]);
  expect((await home.refused(["changes", "--commit", `${paint.seq}`])).code).toBe("erased");
});

test("a huge change is bounded, says what it left out, and gives one file on request", async ({
  home,
}) => {
  const heron = await Lane.open(home, "heron", project(home).worktree("vendor"));
  const files = Object.fromEntries(
    Array.from({ length: 520 }, (_, index) => [`f${1000 + index}`, `${index}\n`]),
  );
  heron.tree.commit({ files: { ...files, "a.lock": "a locked line\n".repeat(200_000) } });

  const all = await home.ok(["changes", "heron"]);
  expect(all.files).toHaveLength(500);
  expect(all.filesOmitted).toBe(21);
  expect(all.files[0]).toMatchObject({
    added: 200_000,
    cut: true,
    diff: expect.stringMatching(/\+a locked line$/),
  });
  expect(all.files[1].diff).toContain("+0");
  expect(all.files[499].diff).toBeNull();
  expect(JSON.stringify(all).length).toBeLessThan(100_000);

  const [last] = (await home.ok(["changes", "heron", "--file", "f1519"])).files;
  expect(last.diff).toContain("+519");
  expect((await home.refused(["changes", "heron", "--file", "shared.txt"])).code).toBe("not_found");
});

test("a diff runs no program that the repository configures", async ({ home }) => {
  const main = project(home);
  const heron = await Lane.open(home, "heron", main.worktree("parser"));
  heron.tree.commit({
    files: { ".gitattributes": "* diff=own filter=own\n", "shared.txt": "changed\n" },
  });
  const ran = join(home.root, "ran");
  const program = home.file("program", `#!/bin/sh\ntouch ${ran}\n`);
  chmodSync(program, 0o755);
  const keys = [
    "diff.external",
    "diff.own.command",
    "diff.own.textconv",
    "filter.own.clean",
    "core.pager",
  ];
  for (const key of [...keys, "core.fsmonitor"]) main.git("config", key, program);
  heron.tree.write({ "shared.txt": "CHANGED\n" });

  const { files, uncommitted } = await home.ok(["changes", "heron"]);
  expect(files[1].diff).toContain("+changed");
  expect(uncommitted).toMatchObject([{ diff: expect.stringContaining("-changed\n+CHANGED") }]);
  expect(existsSync(ran)).toBe(false);
  heron.tree.git("diff", "main", "parser");
  expect(existsSync(ran)).toBe(true);
});
