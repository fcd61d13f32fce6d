import { absent, readModels, traces } from "../support/erasure.ts";
import { Agent, expect, test } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";

test("a peer that lived through hooks leaves nothing, and no run brings it back", async ({
  home,
}) => {
  const main = project(home);
  const tree = main.worktree("zephyrine");
  await home.ok(["import", "git", tree.path]);
  const agent = await Agent.start(home, { cwd: tree.path });
  const heron = await Lane.open(home, "heron", main.worktree("parser"));
  await agent.boot({ model: "gargoyle-9" });
  await agent.prompt();
  tree.branch("obsidianware");
  tree.commit({ message: "Tune the vuvuzelas", files: { "jabberwock/a.txt": "a" } });
  await home.ok(["survey", "zephyrine"]);
  tree.git("commit", "--amend", "-m", "Rewire the xylophonic cache");
  tree.write({ "shared.txt": lines({ 1: "theirs" }), "narwhals.txt": "" });
  heron.tree.write({ "shared.txt": lines({ 18: "its own" }) });
  await agent.stop();
  await home.ok(["survey", "zephyrine"]);
  expect((await heron.survey()).overlap.text).toContain("zephyrine");
  expect((await heron.as("self")).text).toContain("zephyrine");
  const words = "ephyrine argoyle sidianware vuzelas jabberwock lophonic arwhals".split(" ");
  expect(absent(home, words)).toEqual([]);
  await agent.prompt();
  // Nothing has read the work tree since this commit, which Git gives to a human.
  tree.commit({ message: "Feed the quetzalcoatl", files: { "b.txt": "b" } });
  words.push("etzalcoatl");

  const receipt = await home.ok(["peer", "erase", "zephyrine", "--yes"]);
  expect(receipt.complete).toBe(true);
  expect(traces(home, words)).toEqual([]);
  expect(Object.keys(await heron.claims())).toEqual(["uncommitted"]);
  expect((await home.ok(["attention"])).items).toEqual([]);
  const purged = readModels(home);
  await home.ok(["rebuild"]);
  expect(readModels(home)).toEqual(purged);

  await agent.prompt({ model: "gargoyle-9" });
  await agent.stop();
  expect((await agent.json(["record", "Still zephyrine"])).error.code).toBe("fenced");
  const [next, named] = await Promise.all([
    Agent.start(home, { cwd: tree.path }),
    Agent.start(home, { cwd: main.path, args: ["--peer", "Zephyrine"] }),
  ]);
  expect(await next.boot()).toContain("was erased");
  expect(await named.boot()).toContain("was erased");
  main.git("merge", "obsidianware");
  await heron.survey();
  await home.ok(["import", "git", main.path]);
  expect(traces(home, words)).toEqual([]);
  await home.ok(["verify"]);

  await home.ok(["peer", "add", "tern"]);
  await home.ok(["worktree", "adopt", "tern", "--dir", tree.path]);
  expect(await next.boot()).toContain("tern");
});

test("a commit that was first counted as its author's goes with the peer that made it", async ({
  home,
}) => {
  const main = project(home);
  const lanes = [await Lane.open(home, "zephyrine", main), await Lane.open(home, "heron", main)];
  main.commit({ message: "Tune the vuvuzelas" });
  await home.ok(["import", "git", main.path]);
  const { suggestions } = await home.ok(["credit", "list"]);
  const { seq, countedAs } = suggestions.find(({ peer }) => peer.name === lanes[0].handle);
  expect(countedAs.peer.name).toBe("Ada");
  await home.ok(["credit", "accept", String(seq)]);

  await home.ok(["peer", "erase", "zephyrine", "--yes"]);
  const purged = readModels(home);
  await home.ok(["rebuild"]);
  expect(readModels(home)).toEqual(purged);
  await home.ok(["import", "git", main.path]);
  expect(traces(home, ["vuzelas", "ephyrine"])).toEqual([]);
});
