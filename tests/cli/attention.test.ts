import { once } from "node:events";
import { expect, type Home, test } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";

/** A peer whose lease is tied to a process, and a way to kill that process. */
async function mortal(home: Home, handle: string, tree: Lane["tree"]) {
  const holder = home.start("sleep", ["600"]);
  const lane = await Lane.open(home, handle, tree, "--pid", String(holder.pid));
  const crash = () => holder.kill("SIGKILL") && once(holder, "exit");
  return Object.assign(lane, { crash });
}

const items = async (home: Home) => (await home.ok(["attention"])).items;

async function stalls(home: Home, peer: string) {
  const { directions } = await home.ok(["drift", peer]);
  return directions.reduce((sum: number, { s }: any) => sum + s, 0);
}

test("a lapse with nothing open, and a clean exit with work open, need no look", async ({
  home,
}) => {
  const main = project(home);
  const idle = await mortal(home, "idle", main.worktree("idle"));
  const tidy = await mortal(home, "tidy", main.worktree("tidy"));
  tidy.tree.commit();
  await tidy.sleep();
  await Promise.all([idle.crash(), tidy.crash()]);
  expect((await home.ok(["peer", "show", "idle"])).state).toBe("lapsed");
  expect([await items(home), await stalls(home, "idle")]).toEqual([[], 0]);
});

test("a crash in mid-turn is a stall until its peer wakes again", async ({ home }) => {
  const heron = await mortal(home, "heron", project(home).worktree("parser"));
  heron.tree.write({ "half.txt": "done" });
  await heron.crash();
  expect(await items(home)).toMatchObject([
    { kind: "lapsed", text: "stopped while it held uncommitted files" },
  ]);
  expect(await stalls(home, "heron")).toBe(1);
  await heron.wake();
  expect([await items(home), await stalls(home, "heron")]).toEqual([[], 0]);
});

test("a lapse leaves the list when someone else finishes its work", async ({ home }) => {
  const main = project(home);
  const heron = await mortal(home, "heron", main.worktree("parser"));
  const { seq } = await heron.as("record", "Write the guide", "--kind", "commitment");
  heron.tree.commit();
  await heron.crash();
  expect((await items(home))[0].text).toContain("“Write the guide” and 1 more");
  await home.ok(["retire", String(seq)]);
  expect((await items(home))[0].text).toBe("stopped while it held unmerged commits");
  main.git("merge", "parser");
  expect(await items(home)).toEqual([]);
});

test("items are acknowledged one by one or together, as events", async ({ home }) => {
  const heron = await Lane.open(home, "heron", project(home));
  for (const text of ["One", "Two", "Three"]) {
    await heron.as("claim", "add", text, "--ttl", "1ms", "--next", "Look");
  }
  const [first, ...rest] = await items(home);
  const acknowledge = ["acknowledge", String(first.seq)];
  expect((await home.refused(acknowledge, heron)).code).toBe("denied");
  await home.ok(acknowledge);
  expect(await items(home)).toEqual(rest);
  expect((await home.refused(acknowledge)).code).toBe("not_found");
  expect((await home.ok(["acknowledge", "--all"])).acknowledged).toHaveLength(2);
  await home.ok(["rebuild"]);
  expect(await items(home)).toEqual([]);
  expect(home.sql("SELECT seq FROM events WHERE kind = 'attention.acknowledged'")).toHaveLength(2);
  expect((await home.ok(["claim", "list"])).claims).toHaveLength(3);
});

test("an acknowledged conflict comes back only after it was mended", async ({ home }) => {
  const main = project(home);
  const heron = await Lane.open(home, "heron", main.worktree("parser"));
  heron.tree.commit({ files: { "shared.txt": lines({ 3: "ours" }) } });
  async function afterMainSays(line: string) {
    main.commit({ files: { "shared.txt": lines({ 3: line }) } });
    await heron.survey();
    return items(home);
  }
  expect(await afterMainSays("theirs")).toMatchObject([
    { kind: "refuted", text: expect.stringMatching(/conflicts with main .* in shared\.txt/) },
  ]);
  await home.ok(["acknowledge", "--all"]);
  expect(await afterMainSays("still theirs")).toEqual([]);
  expect(await afterMainSays("line 3")).toEqual([]);
  expect(await afterMainSays("theirs again")).toHaveLength(1);
});
