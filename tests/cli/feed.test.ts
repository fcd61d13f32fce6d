import { importDeeds } from "../support/deeds.ts";
import { Coder } from "../support/coder.ts";
import { expect, type Home, test } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";

async function told(home: Home, ...flags: string[]): Promise<string[]> {
  const { lines } = await home.ok(["feed", ...flags]);
  return lines.map(({ subject, verb, text }: any) =>
    [subject.name, verb, text].filter(Boolean).join(" | "),
  );
}

test("a crash is one line, which says what it left", async ({ home }) => {
  const tree = project(home).worktree("queue");
  const heron = await Coder.inTurn(home, "heron", tree.path);
  await heron.commit("Bound the queue");
  await home.ok(["survey", "heron"]);
  tree.write({ "a.txt": "", "b.txt": "" });
  const before = await told(home);
  const { events } = await home.ok(["status"]);

  await heron.agent.crash();
  await home.ok(["survey", "heron"]);
  expect((await home.ok(["status"])).events - events).toBeGreaterThan(3);
  expect(await told(home)).toEqual([
    "heron | crashed | Left 1 unmerged commit and 2 unsaved files",
    ...before,
  ]);

  const [run] = (await home.ok(["wake", "list", "heron"])).wakes;
  const { stdout } = await home.run(["wake", "show", `${run.seq}`]);
  expect(stdout).toMatch(
    /state +crashed\n.*\nleft +1 unmerged commit and 2 unsaved files\nunsaved +a.txt, b.txt/,
  );
});

test("a conflict is told when it begins and when it ends, however often it is seen", async ({
  home,
}) => {
  const main = project(home);
  const heron = await Lane.open(home, "heron", main.worktree("parser"));
  heron.tree.commit({ files: { "shared.txt": lines({ 3: "ours" }) } });
  await heron.survey();
  for (const theirs of ["theirs", "theirs again", "ours"]) {
    main.commit({ files: { "shared.txt": lines({ 3: theirs, 15: "and more" }) } });
    heron.tree.commit();
    await heron.survey();
  }
  const aboutMerging = (await told(home, "--oldest-first")).filter((line) =>
    line.includes("| parser"),
  );
  expect(aboutMerging).toEqual([
    "heron | parser conflicts with main in shared.txt",
    "heron | parser merges cleanly into main",
  ]);
});

test("lines follow the time that things happened, not the order of their import", async ({
  home,
}) => {
  const day = (index: number) => new Date(Date.UTC(2024, 0, 1 + index)).toISOString();
  for (const half of [1, 0]) {
    const days = Array.from({ length: 300 }, (_, index) => 2 * index + half);
    await importDeeds(
      home,
      days.map((index) => ({ peer: "heron", at: day(index), text: `Day ${index}` })),
    );
  }
  const deeds = (...days: number[]) => days.map((index) => `heron | did | Day ${index}`);
  expect(await told(home, "--as-of", day(513), "--limit", "3")).toEqual(deeds(513, 512, 511));
  expect(await told(home, "--since", day(77), "--oldest-first", "--limit", "3")).toEqual(
    deeds(77, 78, 79),
  );
  expect(await home.ok(["feed", "--since", day(5), "--as-of", day(6)])).toMatchObject({
    lines: [{}, {}],
    more: false,
  });
  expect((await home.refused(["feed", "--limit", "1001"])).code).toBe("too_large");
});

test("a commit with a co-author is one line, and namesakes are told apart", async ({ home }) => {
  const shop = home.repository("shop");
  shop.commit({ author: "Ada Byron <ada@example.com>", message: "Begin" });
  shop.commit({
    author: "mayor <ada@example.com>",
    message: "Add the cart\n\nCo-authored-by: mayor <bo@example.com>",
  });
  await home.ok(["import", "git", shop.path]);
  const { lines } = await home.ok(["feed"]);
  expect(lines.filter(({ text }: any) => text === "Add the cart")).toMatchObject([
    { subject: { name: "mayor" }, with: "Ada Byron" },
  ]);
});

test("a mistyped peer gets a suggestion, and an erased one is never suggested", async ({
  home,
}) => {
  for (const handle of ["heron", "tern", "sandpiper"]) await home.ok(["peer", "add", handle]);
  const hint = async (typed: string) => (await home.refused(["peer", "show", typed])).hint;
  expect(await hint("hreon")).toBe("Did you mean heron?");
  expect(await hint("@Sand")).toBe("Did you mean sandpiper?");
  expect(await hint("albatross")).not.toContain("Did you mean");
  await home.ok(["peer", "erase", "heron", "--yes"]);
  expect(await hint("hreon")).not.toContain("Did you mean");
});
