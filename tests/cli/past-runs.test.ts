// What `import sessions` takes from a log beside its tokens: the task, the last answer and the commits.
import { readFileSync, writeFileSync } from "node:fs";
import { traces } from "../support/erasure.ts";
import { expect, type Home, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";
import { answers, ClaudeLog } from "../support/session-logs.ts";
import { talker } from "../support/talk.ts";

const importSessions = (home: Home, ...args: string[]) => home.ok(["import", "sessions", ...args]);
const runs = async (home: Home, token?: string) =>
  (await home.ok(["usage", "--by", "run"], { token })).rows;
const at = (minute: number) => `2026-02-03T12:${String(minute).padStart(2, "0")}:00Z`;

function cartSession(home: Home, folder: string) {
  return new ClaudeLog(home, "one", folder)
    .prompt("Build the cart, with DB_PASS=hunter2hunter2", at(0))
    .answer("a", { at: at(1), text: "Shall prices include tax?" })
    .prompt("yes", at(2))
    .prompt("<task-notification>A job has ended</task-notification>", at(3))
    .answer("b", { at: at(4), text: "The cart is built." });
}

test("a past run has its task, which no other peer reads", async ({ home }) => {
  const log = cartSession(home, project(home, "shop").path);
  expect(await importSessions(home)).toMatchObject({ sessions: 1, keepsText: true });
  const task = expect.stringMatching(/^Build the cart, with DB_PASS=/);
  expect(await runs(home)).toMatchObject([{ task: { text: task } }]);
  const card = await home.ok(["peer", "show", "shop"]);
  expect(card).toMatchObject({ task, lastSaid: "The cart is built." });
  expect(traces(home, ["hunter2hunter2"])).toEqual([]);

  await home.ok(["peer", "add", "tern"]);
  const { token } = await home.ok(["wake", "tern"]);
  expect(await runs(home, token)).toMatchObject([{ task: null, lastSaid: null }]);

  expect((await importSessions(home)).sessions).toBe(0);
  log.prompt("Now add the tax report", at(9));
  expect((await importSessions(home)).sessions).toBe(1);
  expect(await runs(home)).toMatchObject([{ task: { text: "Now add the tax report" } }]);
});

test("what answers a past run's question is no new task, in this import or the next", async ({
  home,
}) => {
  const log = new ClaudeLog(home, "one", project(home, "shop").path)
    .prompt("Build the cart", at(0))
    .answer("a", { at: at(1), text: "Redis or SQLite?" })
    .prompt("SQLite is enough for a shop of this size", at(2))
    .answer("b", { at: at(3), text: "Done. How long do we keep a cart?" });
  await importSessions(home);
  log.prompt("Ninety days would suit the accountants", at(4));
  await importSessions(home);
  expect(await runs(home)).toMatchObject([{ task: { text: "Build the cart" } }]);
  const { text } = await home.ok(["self", "shop"]);
  expect(text).toContain("It asked “Redis or SQLite?”, and was told: “SQLite is enough");
  expect(text).toContain("It asked “How long do we keep a cart?”, and was told: “Ninety days");
});

test("a past run is on the team's timeline, and can be read alone", async ({ home }) => {
  const { path } = project(home, "shop");
  cartSession(home, path);
  new ClaudeLog(home, "two", path).answer("c", { at: at(30) });
  await importSessions(home);
  const [{ loggedRuns }] = (await home.ok(["team", "--since", at(0)])).peers;
  expect(loggedRuns).toMatchObject([{ lastAt: at(4) }, { lastAt: at(30) }]);
  expect(await home.ok(["usage", "--by", "run", "--run", loggedRuns[0].id])).toMatchObject({
    total: answers(2),
    rows: [{ lastSaid: { text: "The cart is built." } }],
  });
  expect((await home.refused(["usage", "--run", "none"])).code).toBe("not_found");
});

test("--no-text keeps nothing that was said, in later imports too", async ({ home }) => {
  const log = cartSession(home, project(home, "shop").path);
  expect(await importSessions(home, "--no-text")).toMatchObject({ sessions: 1, keepsText: false });
  log.prompt("Now add the tax report", at(9)).answer("c", { at: at(10) });
  expect(await importSessions(home)).toMatchObject({ sessions: 1, keepsText: false });
  expect(await runs(home)).toMatchObject([{ task: null, ...answers(3) }]);
  expect(traces(home, ["Build the cart", "cart is built", "tax report"])).toEqual([]);
});

for (const order of ["before", "after"]) {
  test(`a past run gets the commits of its own commands, ${order} the history's import`, async ({
    home,
  }) => {
    const shop = project(home, "shop");
    const cart = shop.worktree("cart");
    const commit = (message: string, minute: number) =>
      cart.commit({ message, at: at(minute), files: { [`${minute}.txt`]: message } });
    commit('Add the "cart"', 2);
    commit("A person's, meanwhile", 2);
    commit("Add tax", 30);
    shop.git("merge", "cart");
    new ClaudeLog(home, "one", cart.path)
      .answer("a", { at: at(1), branch: "cart", command: 'git commit -m "Add the \\"cart\\""' })
      .answer("b", { at: at(3), branch: "cart", command: "git commit -m 'Add tax'" })
      .answer("c", { at: at(4), branch: "cart", text: "You denied that, so it is left to you." });

    if (order === "after") await home.ok(["import", "git", shop.path]);
    expect((await importSessions(home)).commits).toBe(1);
    if (order === "before") await home.ok(["import", "git", shop.path]);

    const [run] = await runs(home);
    expect(run.commits).toHaveLength(1);
    expect(JSON.stringify(await home.ok(["event", String(run.commits[0])]))).toContain("Add the");
    expect((await home.ok(["peer", "show", "cart"])).deeds).toBe(1);
    const ada = await home.ok(["deeds", "Ada"]);
    expect(JSON.stringify(ada)).toContain("Add tax");
    expect(JSON.stringify(ada)).not.toContain("Add the ");
    expect((await home.ok(["usage"])).landed).toMatchObject([{ branch: "cart", ...answers(3) }]);

    home.sql("DELETE FROM log_cursors");
    expect(await importSessions(home)).toMatchObject({ sessions: 0, commits: 0 });
  });
}

/** A fork's log begins with a copy of its parent's. */
function fork(home: Home, parent: ClaudeLog, session: string, folder: string) {
  const log = new ClaudeLog(home, session, folder);
  const copy = readFileSync(parent.path, "utf8").replace(/(?<="sessionId":")[^"]+/g, session);
  writeFileSync(log.path, copy);
  return log;
}

const excerptsWith = (home: Home, words: string) =>
  home.sql(`SELECT seq FROM events WHERE kind = 'excerpt.kept' AND body LIKE '%${words}%'`);

test("what a fork repeats is stored once, and no later fork brings it back", async ({ home }) => {
  const { path } = project(home, "shop");
  const parent = cartSession(home, path).prompt("Also round the totals", at(5));
  const child = fork(home, parent, "two", path)
    .answer("c", { at: at(6), text: "They are rounded." })
    .prompt("Also add tests", at(7));
  await importSessions(home);
  child.prompt("And a changelog entry", at(8));
  await importSessions(home);
  expect((await home.ok(["peer", "show", "shop"])).task).toMatch(/^Build the cart/);
  expect(excerptsWith(home, "Also add tests")).toHaveLength(1);

  const texts = ["Build the cart", "include tax", "round the totals"];
  for (const words of texts) {
    const stored = excerptsWith(home, words);
    expect(stored, words).toHaveLength(1);
    await home.ok(["event", "erase", String(stored[0].seq), "--yes"]);
  }
  fork(home, parent, "three", path).answer("d", { at: at(9), text: "Rounded again." });
  await importSessions(home);
  expect(traces(home, texts)).toEqual([]);
  expect(excerptsWith(home, "Rounded again")).toHaveLength(1);
});

test("a fork does not repeat what hooks told of its parent", async ({ home }) => {
  const { path } = project(home, "shop");
  const agent = await talker(home, "shop", { cwd: path });
  await agent.prompt({ prompt: "Build the cart" });
  await agent.stop({ last_assistant_message: "The cart is built." });
  const parent = new ClaudeLog(home, agent.session, path)
    .prompt("Build the cart", at(0))
    .answer("a", { at: at(1), text: "The cart is built." });
  await importSessions(home);
  fork(home, parent, "idle", path);
  fork(home, parent, "busy", path)
    .prompt("Now add the tax report", at(2))
    .answer("b", { at: at(3) });
  await importSessions(home);
  for (const words of ["Build the cart", "cart is built", "tax report"]) {
    expect(excerptsWith(home, words), words).toHaveLength(1);
  }
});
