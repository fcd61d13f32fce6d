// What Wakeline finds in a work tree reaches the agent that works there, once.
import { Coder } from "../support/coder.ts";
import { type Agent, expect, type Home, test, until } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";

const afterTool = (agent: Agent, tool_name = "Read") => agent.hook("PostToolUse", { tool_name });

async function heronIn(home: Home) {
  const main = project(home);
  const tree = main.worktree("heron");
  const { agent } = await Coder.inTurn(home, "heron", tree.path);
  return { main, tree, agent, survey: () => home.ok(["survey", "heron"]) };
}

test("an overlap is found as files are edited, and each agent hears of it once", async ({
  home,
}) => {
  const { main, tree, agent, survey } = await heronIn(home);
  const other = main.worktree("wren");
  const wren = (await Coder.inTurn(home, "wren", other.path, { harness: "codex" })).agent;
  await Promise.all([survey(), home.ok(["survey", "wren"])]);
  tree.write({ "shared.txt": lines({ 1: "heron" }) });
  await afterTool(agent, "Edit");
  other.write({ "shared.txt": lines({ 18: "wren" }) });
  const atOnce = await afterTool(wren, "apply_patch");

  // Nothing but hooks runs here, so no read can have found it.
  const told = await until("the notice", () => afterTool(agent));
  expect(told).toMatch(/^Wakeline found .*“Overlaps with wren in shared.txt”$/m);
  expect(atOnce ?? (await afterTool(wren))).toContain("Overlaps with heron in shared.txt");

  for (const lane of [tree, other]) lane.write({ "second.txt": lane.path });
  await survey();
  expect([await afterTool(agent), await afterTool(wren)]).toEqual([undefined, undefined]);
});

test("two branches that each merge cleanly say that they conflict with each other", async ({
  home,
}) => {
  const { main, tree, agent, survey } = await heronIn(home);
  const wren = await Lane.open(home, "wren", main.worktree("wren"));
  tree.commit({ files: { "shared.txt": lines({ 1: "heron" }) } });
  wren.tree.commit({ files: { "shared.txt": lines({ 18: "wren" }) } });
  await survey();
  expect((await wren.survey()).overlap.text).toBe("Overlaps with heron in shared.txt");
  expect(await afterTool(agent)).not.toContain("conflict");

  wren.tree.commit({ files: { "shared.txt": lines({ 1: "wren" }) } });
  const { overlap, merge } = await wren.survey();
  expect(merge).toMatchObject({ state: "fresh", refuted: false });
  expect(overlap.text).toBe("Overlaps with heron in shared.txt, where the two branches conflict");
  expect(await afterTool(agent)).toContain(
    "with wren in shared.txt, where the two branches conflict",
  );

  tree.commit({ files: { "more.txt": "More" } });
  await survey();
  expect(await afterTool(agent)).toBeUndefined();
  wren.tree.commit({ files: { "shared.txt": lines({ 18: "wren" }) } });
  expect((await wren.survey()).overlap.text).toBe("Overlaps with heron in shared.txt");
  expect(await afterTool(agent)).toBeUndefined();
});

test("one survey tells each of several branches that conflict from those that do not", async ({
  home,
}) => {
  const main = project(home);
  const branchOn = async (name: string, line: number) => {
    const lane = await Lane.open(home, name, main.worktree(name));
    lane.tree.commit({ files: { "shared.txt": lines({ [line]: name }) } });
    return lane.survey();
  };
  for (const [name, line] of Object.entries({ a: 1, b: 18, c: 1, d: 9, e: 18, f: 1 })) {
    await branchOn(name, line);
  }
  await branchOn("last", 1);
  const { claims } = await home.ok(["claim", "list", "--peer", "last"]);
  const conflicts = claims.flatMap(({ text }: any) => text.match(/with (.) .*conflict/)?.[1] ?? []);
  expect(conflicts.toSorted()).toEqual(["a", "c", "f"]);
});

test("a new conflict with the base is told once, and prolongs no turn", async ({ home }) => {
  const { main, tree, agent, survey } = await heronIn(home);
  tree.commit({ files: { "shared.txt": lines({ 1: "heron" }) } });
  await survey();
  expect(await afterTool(agent)).toBeUndefined();

  main.commit({ files: { "shared.txt": lines({ 1: "main" }) } });
  await afterTool(agent, "Edit");
  const refuted =
    "SELECT 1 FROM events WHERE kind = 'claim.observed' AND refs ->> 'state' = 'stale'";
  await until("the trial merge that follows an edit", () => home.sql(refuted)[0]);
  expect(await agent.stop()).toBeUndefined();
  expect(await agent.prompt()).toMatch(/your branch conflicts with its base.*shared.txt/);
  main.commit({ files: { "more.txt": "More" } });
  await survey();
  expect(await afterTool(agent)).toBeUndefined();
});

test("a failing check is told once, and again only after it has passed", async ({ home }) => {
  const { tree, agent, survey } = await heronIn(home);
  const check = { command: "grep -q good state.txt", automatic: true };
  await home.ok(["config", "set", "checks.tests", JSON.stringify(check)]);
  const toldAfter = async (state: string) => {
    tree.commit({ files: { "state.txt": state } });
    await survey();
    return afterTool(agent);
  };
  expect(await toldAfter("bad")).toMatch(/a check fails in your work tree.*tests/i);
  expect(await toldAfter("worse")).toBeUndefined();
  expect(await toldAfter("good")).toBeUndefined();
  expect(await toldAfter("bad again")).toContain("a check fails");

  // A hook's self-view that shows the failure stands for the notice. One that a subagent may have asked for does not.
  for (const [show, isTold] of [
    [() => agent.json(["self"]), true],
    [() => agent.boot({ source: "compact" }), false],
  ] as const) {
    await toldAfter(`good ${isTold}`);
    tree.commit({ files: { "state.txt": `bad ${isTold}` } });
    await survey();
    await show();
    expect(Boolean(await afterTool(agent))).toBe(isTold);
  }
});

test("a failure whose files have changed since is still told once, and listed as stale", async ({
  home,
}) => {
  const { tree, agent, survey } = await heronIn(home);
  const check = { command: "test ! -e bad", automatic: true };
  await home.ok(["config", "set", "checks.tests", JSON.stringify(check)]);
  tree.commit({ files: { ".gitignore": "*.log", bad: "" } });
  tree.write({ "dev.log": "Started" });
  await survey();
  const items = async () => (await home.ok(["attention"])).items;
  const [{ seq, kind }] = await items();
  expect(kind).toBe("refuted");

  tree.write({ "dev.log": "Started, and served a page" });
  const text = expect.stringMatching(/when it last ran, which may no longer hold: tests failed/);
  expect(await items()).toMatchObject([{ seq, kind: "stale", text }]);
  expect((await home.ok(["self", "heron"])).text).toMatch(/may no longer hold: “Tests fail”/);
  expect(await afterTool(agent)).toMatch(/a check failed when it last ran.*tests failed/);
  expect(await afterTool(agent)).toBeUndefined();
  await survey();
  expect(await items()).toMatchObject([{ seq, kind: "refuted" }]);
  expect(await afterTool(agent)).toBeUndefined();

  // A pass that goes stale is no trouble.
  tree.git("rm", "bad");
  await survey();
  tree.write({ "dev.log": "Stopped" });
  expect(await items()).toEqual([]);
  expect(await afterTool(agent)).toBeUndefined();
});

test("an overlap that becomes a conflict is news once, even after a dismissal", async ({
  home,
}) => {
  const main = project(home);
  const heron = await Lane.open(home, "heron", main.worktree("heron"));
  const wren = await Lane.open(home, "wren", main.worktree("wren"));
  async function itemsAfter(files: Record<string, string>) {
    wren.tree.commit({ files });
    await heron.survey();
    await wren.survey();
    return (await home.ok(["attention"])).items;
  }
  heron.tree.commit({ files: { "shared.txt": lines({ 1: "heron" }), "both.txt": "Same" } });
  expect(await itemsAfter({ "shared.txt": lines({ 18: "wren" }) })).toHaveLength(1);
  await home.ok(["acknowledge", "--all"]);

  const text = expect.stringContaining("where the two branches conflict");
  const clash = await itemsAfter({ "shared.txt": lines({ 1: "wren" }) });
  expect(clash).toMatchObject([{ kind: "overlap", text }]);
  await home.ok(["acknowledge", "--all"]);
  expect(await itemsAfter({ "both.txt": "Same" })).toEqual([]);
  const feed = (await home.ok(["feed"])).lines;
  expect(feed.filter((line: any) => line.text.includes("conflict"))).toMatchObject([{ text }]);
});
