import { describe } from "vitest";
import { credit, creditAfterImport } from "../support/coder.ts";
import { expect, type Home, type Repository, test } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";

const add = (tree: Repository, name: string, author?: string) =>
  tree.commit({ message: `Add ${name}`, author, files: { [`${name}.txt`]: `${name}\n` } });

describe.for(["each step", "the end"])("a peer's work, surveyed after %s", (when) => {
  async function setUp(home: Home) {
    const main = project(home);
    const heron = await Lane.open(home, "heron", main.worktree("parser"));
    const step = async () => when === "each step" && (await heron.survey());
    add(heron.tree, "a");
    add(heron.tree, "b");
    await step();
    const deeds = async () => (await creditAfterImport(home, heron.tree)).heron;
    return { main, heron, tree: heron.tree, step, deeds };
  }

  test("counts once after a soft reset and a commit with changes", async ({ home }) => {
    const { tree, step, deeds } = await setUp(home);
    tree.git("reset", "--soft", "HEAD~");
    await step();
    tree.commit({ message: "Add a better b", files: { "b.txt": "better\n" } });
    tree.commit({ message: "Go on with b", files: { "b.txt": "better\nand more\n" } });
    expect(await deeds()).toEqual(["Add a", "Add a better b", "Go on with b"]);
  });

  test("is dropped by a hard reset, and restored with its commit", async ({ home }) => {
    const { heron, tree, step, deeds } = await setUp(home);
    const dropped = tree.head();
    tree.git("reset", "--hard", "HEAD~");
    await step();
    add(tree, "c");
    expect(await deeds()).toEqual(["Add a", "Add b (dropped)", "Add c"]);
    expect((await home.run(["deeds", "heron"])).stdout).toContain("Add b (dropped");
    expect(await heron.selfView()).toMatch(/Add b.*dropped/);

    tree.git("branch", "rescued", dropped);
    expect(await deeds()).toEqual(["Add a", "Add b", "Add c"]);
  });

  test("is dropped with its branch, unless it was merged in any form", async ({ home }) => {
    const { main, heron, tree } = await setUp(home);
    add(main, "other");
    main.git("cherry-pick", "parser~");
    await heron.survey();
    main.git("worktree", "remove", tree.path);
    main.git("branch", "--delete", "--force", "parser");
    expect((await creditAfterImport(home, main)).heron).toEqual(["Add a", "Add b (dropped)"]);
  });
});

test("work that was reset off the base branch no longer reads as landed", async ({ home }) => {
  const heron = await Lane.open(home, "heron", project(home));
  add(heron.tree, "a");
  await heron.survey();
  expect(await heron.deeds()).toMatchObject([{ landed: { branch: "main" }, dropped: null }]);
  heron.tree.git("reset", "--hard", "HEAD~");
  await heron.survey();
  expect(await heron.deeds()).toMatchObject([{ landed: null, dropped: { at: expect.anything() } }]);
});

describe("imported history", () => {
  test("counts once through a rebase with a conflict, an amend and its undoing", async ({
    home,
  }) => {
    const main = project(home);
    const tree = main.worktree("feature");
    for (const name of ["a", "b", "c"]) add(tree, name);
    tree.commit({ message: "Edit", files: { "shared.txt": lines({ 9: "ours" }) } });
    add(tree, "d");
    await creditAfterImport(home, tree);

    main.commit({ message: "Move on", files: { "shared.txt": lines({ 9: "theirs" }) } });
    expect(() => tree.git("rebase", "main")).toThrow();
    tree.write({ "shared.txt": lines({ 9: "both" }) });
    tree.git("add", "--all");
    tree.git("-c", "core.editor=true", "rebase", "--continue");
    const seven = ["Add a", "Add b", "Add c", "Add d", "Edit", "Move on", "Start"];
    expect(await creditAfterImport(home, tree)).toEqual({ Ada: seven });

    tree.write({ "d.txt": "another d\n" });
    tree.git("commit", "--amend", "--all", "--message", "Add e");
    const amended = { Ada: seven.with(3, "Add e") };
    expect(await creditAfterImport(home, tree, main)).toEqual(amended);
    tree.git("reset", "--hard", "HEAD@{1}");
    await home.ok(["rebuild"]);
    expect(await creditAfterImport(home, tree)).toEqual(amended);
  });

  test("counts a squash once, and leaves another author's part to them", async ({ home }) => {
    const main = project(home);
    const tree = main.worktree("feature");
    add(tree, "a");
    add(tree, "b", "Grace <grace@example.com>");
    await creditAfterImport(home, tree);
    main.git("merge", "--squash", "feature");
    main.commit({ message: "The feature", files: {} });
    main.git("worktree", "remove", tree.path);
    main.git("branch", "--delete", "--force", "feature");
    expect(await creditAfterImport(home, main, main)).toEqual({
      Ada: ["Start", "The feature"],
      Grace: ["Add b"],
    });
  });

  test("says what was dropped, and takes another branch for neither", async ({ home }) => {
    const main = project(home);
    const tree = main.worktree("feature");
    tree.commit({ message: "Tune it", files: { "shared.txt": lines({ 1: "one way" }) } });
    add(tree, "a");
    main.commit({ message: "Tune it", files: { "shared.txt": lines({ 1: "another way" }) } });
    await creditAfterImport(home, tree, main);
    tree.git("reset", "--hard", "HEAD~");
    const Ada = ["Add a (dropped)", "Start", "Tune it", "Tune it"];
    expect(await creditAfterImport(home, tree)).toEqual({ Ada });
    tree.git("reset", "--hard", "HEAD@{1}");
    expect(await creditAfterImport(home, tree)).toEqual({ Ada: Ada.with(0, "Add a") });
  });
});

test("an awake peer is credited however many work trees have had a wake since", async ({
  home,
}) => {
  const main = project(home);
  const heron = await Lane.open(home, "heron", main.worktree("parser"));
  await home.ok(["peer", "add", "tern"]);
  for (let count = 0; count < 101; count++) {
    const { path } = main.worktree(`task-${count}`);
    const { token } = await home.ok(["wake", "tern", "--worktree", path]);
    await home.ok(["sleep"], { token });
    main.git("worktree", "remove", path);
  }
  add(heron.tree, "a");
  await heron.survey();
  expect(await credit(home)).toEqual({ heron: ["Add a"] });
});
