import { once } from "node:events";
import { Coder } from "../support/coder.ts";
import { expect, type Home, test } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";
import { later } from "../support/runs.ts";
import { talker } from "../support/talk.ts";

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

test("a crash with work open is a stall until its peer wakes again", async ({ home }) => {
  const heron = await mortal(home, "heron", project(home).worktree("parser"));
  heron.tree.write({ "half.txt": "done" });
  await heron.crash();
  expect(await items(home)).toMatchObject([
    { kind: "lapsed", text: "crashed, with 1 unsaved file" },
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
  expect((await items(home))[0].text).toContain(
    "1 unmerged commit and “Write the guide” unfinished",
  );
  await home.ok(["retire", String(seq)]);
  expect((await items(home))[0].text).toBe("crashed, with 1 unmerged commit");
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
    { kind: "refuted", text: "conflicts with main in shared.txt" },
  ]);
  await home.ok(["acknowledge", "--all"]);
  expect(await afterMainSays("still theirs")).toEqual([]);
  expect(await afterMainSays("line 3")).toEqual([]);
  expect(await afterMainSays("theirs again")).toHaveLength(1);
});

test("a dismissal is undone by an event, and the past keeps both", async ({ home }) => {
  const heron = await Lane.open(home, "heron", project(home));
  await heron.as("claim", "add", "One", "--ttl", "1ms", "--next", "Look");
  const [item] = await items(home);
  const undo = ["acknowledge", "--undo", String(item.seq)];
  expect((await home.refused(undo)).code).toBe("not_found");
  await home.ok(["acknowledge", "--all"]);
  const { asOf, data } = await home.receipt(["attention", "--dismissed"]);
  expect(data).toEqual({ items: [item], total: 1, dismissed: 1 });
  expect((await home.ok(undo)).restored).toEqual([item.seq]);
  await home.ok(["rebuild"]);
  expect(await items(home)).toEqual([item]);
  expect((await home.ok(["attention", "--as-of", asOf])).items).toEqual([]);
});

test("a crash in mid-turn is listed with nothing open, and one between turns is not", async ({
  home,
}) => {
  const main = project(home);
  const busy = await Coder.inTurn(home, "busy", main.worktree("busy").path);
  const idle = await Coder.inTurn(home, "idle", main.worktree("idle").path);
  await idle.agent.stop();
  await Promise.all([busy.agent.crash(), idle.agent.crash()]);
  expect(await items(home)).toMatchObject([
    { kind: "lapsed", peer: { name: "busy" }, text: "crashed in mid-turn" },
  ]);
  expect((await home.ok(["attention"], { env: later("8d") })).items).toEqual([]);
});

test("work is ready only while it is finished, committed and checked", async ({ home }) => {
  const main = project(home);
  const tree = main.worktree("parser");
  const heron = await Coder.inTurn(home, "heron", tree.path);
  async function kindsAfterSurvey() {
    await home.ok(["survey", "heron"]);
    return (await items(home)).map(({ kind }: any) => kind);
  }
  await heron.commit("Parse dates");
  expect(await kindsAfterSurvey()).toEqual([]);
  tree.write({ "draft.txt": "" });
  await heron.agent.stop();
  expect(await kindsAfterSurvey()).toEqual([]);
  tree.git("clean", "--force");
  expect(await kindsAfterSurvey()).toEqual(["ready"]);

  // A headless agent exits when it has finished.
  await heron.agent.end();
  expect(await kindsAfterSurvey()).toEqual(["ready"]);
  const check = JSON.stringify({ command: "true", automatic: true });
  await home.ok(["config", "set", "checks.tests", check]);
  await expect.poll(() => kindsAfterSurvey()).toEqual(["ready"]);
  tree.commit();
  expect(await items(home)).toEqual([]);
  expect(await kindsAfterSurvey()).toEqual(["ready"]);
  main.git("merge", "parser");
  expect(await items(home)).toEqual([]);
});

test("work stays ready however long it waits, and says when it was checked", async ({ home }) => {
  const main = project(home);
  const check = { command: "test ! -e Break-it.txt", automatic: true };
  await home.ok(["config", "set", "checks.tests", JSON.stringify(check)]);
  for (const [name, subject] of Object.entries({ heron: "Parse dates", tern: "Break it" })) {
    const coder = await Coder.inTurn(home, name, main.worktree(name).path);
    await coder.commit(subject);
    await coder.agent.stop();
    await coder.agent.end();
    await home.ok(["survey", name]);
  }
  const kinds = async () => (await items(home)).map(({ kind }: any) => kind);
  await expect.poll(kinds).toEqual(["refuted", "ready"]);

  async function readyAfter(span: string) {
    const { items } = await home.ok(["attention"], { env: later(span) });
    return items.filter(({ kind }: any) => kind === "ready");
  }
  const text = expect.stringMatching(/^finished. When last checked, on [-\d]+: Tests pass, and/);
  for (const span of ["3d", "30d"]) {
    expect(await readyAfter(span), span).toMatchObject([{ peer: { name: "heron" }, text }]);
    expect((await home.ok(["digest"], { env: later(span) })).totals.ready, span).toBe(1);
  }
  main.git("merge", "heron");
  expect(await readyAfter("30d")).toEqual([]);
});

test("a run that ends on an error or a question is listed, and on an offer not", async ({
  home,
}) => {
  async function headless(name: string, event: string, fields: object) {
    const agent = await talker(home, name);
    await agent.prompt({ prompt: "Migrate the invoices" });
    await agent.hook(event, fields);
    await agent.end();
  }
  await headless("heron", "StopFailure", { error: "rate_limit" });
  await headless("tern", "Stop", { last_assistant_message: "Should I drop the old column?" });
  await headless("wren", "Stop", { last_assistant_message: "Done. Should I open a PR?" });
  const [question, error, ...others] = await items(home);
  expect([question.text, error.text, others]).toEqual([
    "ended its run on a question: Should I drop the old column?",
    "ended its run on an error: rate limit",
    [],
  ]);
  expect((await home.ok(["digest"])).text).toContain("- Stuck: Ended its run on an error: rate");
  const { unanswered } = await home.ok(["wake", "show", error.target]);
  expect(unanswered).toMatchObject({ reason: "error", detail: "rate limit" });

  expect((await home.ok(["attention"], { env: later("8d") })).items).toEqual([error]);
  await home.ok(["wake", "heron"], { env: later("8d") });
  expect((await home.ok(["attention"], { env: later("8d") })).items).toEqual([]);
});

test("another peer sees that an agent needs permission, but not for what", async ({ home }) => {
  home.file("home/config.toml", "keep_text = true\n");
  const main = project(home);
  const heron = await Coder.inTurn(home, "heron", main.worktree("parser").path);
  const request = { tool_name: "Bash", tool_input: { command: "rm -rf old" } };
  await heron.agent.hook("PermissionRequest", request);
  expect(await items(home)).toMatchObject([{ text: "needs permission: rm -rf old" }]);
  const tern = await Lane.open(home, "tern", main);
  expect((await tern.as("attention")).items).toMatchObject([
    { kind: "permission", text: "needs permission", detail: null },
  ]);
  expect(JSON.stringify(await tern.as("overview"))).not.toContain("rm -rf");
});
