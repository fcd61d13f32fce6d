import { describe } from "vitest";
import { expect, type Home, type Repository, test } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";

/** Heron has made two commits on `parser`, under Ada's Git name. Ada has made one. */
async function setUp(home: Home) {
  const main = project(home);
  const heron = await Lane.open(home, "heron", main.worktree("parser"));
  heron.tree.commit({ message: "A: parse dates", files: { "shared.txt": lines({ 9: "dates" }) } });
  heron.tree.commit({ message: "B: parse times", files: { "times.txt": "hours\nminutes\n" } });
  /** Imports the trees, and counts everyone's deeds. */
  async function counts(...trees: Repository[]) {
    for (const tree of trees) await home.ok(["import", "git", tree.path]);
    const { peers } = await home.ok(["roster"]);
    return Object.fromEntries(peers.map((peer: any) => [peer.name, peer.deeds]));
  }
  const landed = async () => (await heron.deeds()).map((deed) => deed.landed?.branch);
  const suggestions = async () => (await home.ok(["credit", "list"])).suggestions;
  return { main, heron, counts, landed, suggestions };
}

function squash(main: Repository, files: Record<string, string> = {}) {
  main.git("merge", "--squash", "parser");
  return main.commit({ message: "The parser (#7)", files });
}

for (const first of ["survey", "import"]) {
  describe(`when the ${first} sees it first`, () => {
    const see = (home: Home, heron: Lane) =>
      home.ok(first === "survey" ? ["survey", "heron"] : ["import", "git", heron.tree.path]);

    test("a commit is the peer's if it was made in its tree while it was awake", async ({
      home,
    }) => {
      const { main, heron, counts, landed } = await setUp(home);
      const trailers = ["Co-authored-by: Grace <grace@example.com>"];
      heron.tree.commit({ message: "C: backdated", at: "2020-01-01T00:00:00Z", trailers });
      heron.tree.git("cherry-pick", main.commit({ files: { "picked.txt": "by Ada" } }));
      main.git("reset", "--hard", "HEAD~");
      main.commit({ files: { "pulled.txt": "by Ada" } });
      heron.tree.git("pull", "--no-rebase", "--no-edit", main.path, "main");
      await heron.sleep();
      heron.tree.commit({ files: { "later.txt": "by Ada, a moment after" } });
      await heron.wake();

      await see(home, heron);
      await heron.survey();
      expect(await counts(heron.tree, main)).toEqual({ heron: 3, Ada: 4, Grace: 1 });
      expect(await landed()).toEqual([undefined, undefined, undefined]);
      main.git("merge", "parser");
      expect(await counts(main)).toEqual({ heron: 3, Ada: 4, Grace: 1 });
      expect(await landed()).toEqual(["main", "main", "main"]);
    });

    test("an amend counts once, and reads as amended", async ({ home }) => {
      const { heron, counts } = await setUp(home);
      await see(home, heron);
      heron.tree.git("commit", "--amend", "--message", "B: parse clocks");
      await see(home, heron);
      heron.tree.write({ "times.txt": "seconds\n" });
      heron.tree.git("commit", "--amend", "--all", "--no-edit");
      await see(home, heron);
      expect(await counts(heron.tree)).toEqual({ heron: 2, Ada: 1 });
      expect((await heron.deeds())[1]).toMatchObject({
        text: "B: parse clocks",
        commit: heron.tree.head(),
      });
    });

    test("a rebase through a conflict counts once, and lands", async ({ home }) => {
      const { main, heron, counts, landed } = await setUp(home);
      main.commit({ files: { "shared.txt": lines({ 9: "Ada's" }) } });
      await see(home, heron);
      expect(() => heron.tree.git("rebase", "main")).toThrow();
      await see(home, heron);
      heron.tree.write({ "shared.txt": lines({ 9: "both" }) });
      heron.tree.git("add", "--all");
      heron.tree.git("-c", "core.editor=true", "rebase", "--continue");
      await see(home, heron);
      main.git("merge", "--ff-only", "parser");
      expect(await counts(main)).toEqual({ heron: 2, Ada: 2 });
      expect(await landed()).toEqual(["main", "main"]);
    });

    test("a squash merge onto a base that has moved gives no deed, and lands", async ({ home }) => {
      const { main, heron, counts, landed, suggestions } = await setUp(home);
      await see(home, heron);
      await heron.sleep();
      main.commit({ files: { "shared.txt": `first\n${lines({ 7: "nearby" })}` } });
      const commit = squash(main);
      expect(await counts(main, heron.tree)).toEqual({ heron: 2, Ada: 2 });
      expect(await landed()).toEqual(["main", "main"]);
      expect((await heron.deeds()).map((deed) => deed.commit)).toEqual([commit, commit]);
      expect(await suggestions()).toEqual([]);
    });
  });
}

test("work that nothing has seen yet is credited through a fixup and a squash", async ({
  home,
}) => {
  const { main, heron, counts, landed } = await setUp(home);
  heron.tree.commit({ message: "fixup! A: parse dates", files: { "icon.png": "\0\x01" } });
  heron.tree.git("-c", "sequence.editor=true", "rebase", "--interactive", "--autosquash", "main");
  squash(main);
  expect(await counts(main, heron.tree)).toEqual({ heron: 3, Ada: 1 });
  expect(await landed()).toEqual(["main", "main", "main"]);
});

test("a rebase merge made on a server is recognised in another clone", async ({ home }) => {
  const { main, heron, counts, landed } = await setUp(home);
  await heron.survey();
  main.commit();
  main.git("cherry-pick", "main..parser");
  const other = main.clone("other", "--single-branch");
  expect(await counts(other, main)).toEqual({ heron: 2, Ada: 2 });
  expect(await landed()).toEqual(["main", "main"]);
});

test("a peer that merges another's branch does not take its credit", async ({ home }) => {
  const { main, heron, counts, landed } = await setUp(home);
  const queue = await Lane.open(home, "queue", main);
  squash(main);
  await queue.survey();
  heron.tree.commit({ message: "C: go on", files: { "times.txt": "hours\n" } });
  main.commit({ message: "The rest (#8)", files: { "times.txt": "hours\n" } });
  expect(await counts(main)).toEqual({ heron: 3, queue: 0, Ada: 1 });
  expect(await landed()).toEqual(["main", "main", "main"]);
});

test("a peer's own squash counts once, and a change made again counts again", async ({ home }) => {
  const { heron, counts } = await setUp(home);
  heron.tree.git("reset", "--soft", "main");
  heron.tree.commit({ message: "Both", files: {} });
  expect(await counts(heron.tree)).toEqual({ heron: 2, Ada: 1 });
  heron.tree.git("revert", "--no-edit", "HEAD");
  heron.tree.git("revert", "--no-edit", "HEAD");
  expect(await counts(heron.tree)).toEqual({ heron: 4, Ada: 1 });
});

describe("an uncertain match is suggested, not assumed", () => {
  test("a squash with edits, until it is accepted", async ({ home }) => {
    const { main, heron, counts, landed, suggestions } = await setUp(home);
    main.commit({ message: "Unrelated", files: { "shared.txt": lines({ 0: "Ada's" }) } });
    const commit = squash(main, { "times.txt": "hours\nminutes\nand a reviewer's line\n" });
    expect(await counts(main)).toEqual({ heron: 2, Ada: 3 });
    expect(await landed()).toEqual([undefined, undefined]);
    const open = await suggestions();
    expect(open).toMatchObject([
      { commit, doubt: "resembles", peer: { name: "heron" }, countedAs: { peer: { name: "Ada" } } },
    ]);

    const accept = ["credit", "accept", String(open[0].seq)];
    expect((await home.refused(accept, heron)).code).toBe("denied");
    await home.ok(accept);
    expect(await heron.claims()).toEqual({});
    await home.ok(["rebuild"]);
    expect(await counts(main)).toEqual({ heron: 2, Ada: 2 });
    expect(await landed()).toEqual(["main", "main"]);
    expect((await home.refused(accept)).code).toBe("not_found");
  });

  test("an amend of another's commit, which stays declined", async ({ home }) => {
    const main = project(home);
    const heron = await Lane.open(home, "heron", main);
    main.git("commit", "--amend", "--message", "Start again");
    await heron.survey();
    const [suggestion] = (await home.ok(["credit", "list"])).suggestions;
    expect(suggestion.doubt).toBe("amends-another");
    await home.ok(["credit", "decline", String(suggestion.seq)]);
    await home.ok(["import", "git", main.path]);
    expect([(await home.ok(["credit", "list"])).total, await heron.deeds()]).toEqual([0, []]);
  });

  test("two peers awake in one tree", async ({ home }) => {
    const { heron, counts, suggestions } = await setUp(home);
    await Lane.open(home, "tern", heron.tree);
    heron.tree.commit();
    expect(await counts(heron.tree)).toEqual({ heron: 2, tern: 0, Ada: 2 });
    const open = await suggestions();
    expect(open.map(({ doubt }: any) => doubt)).toEqual(["shared-tree", "shared-tree"]);
    await home.ok([
      "credit",
      "accept",
      `${open.find(({ peer }: any) => peer.name === "tern").seq}`,
    ]);
    expect([await counts(), await suggestions()]).toEqual([{ heron: 2, tern: 1, Ada: 1 }, []]);
  });
});
