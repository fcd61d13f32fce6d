import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readModels, traces } from "../support/erasure.ts";
import { Agent, expect, type Home, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";
import { later } from "../support/runs.ts";
import { answers, ClaudeLog, codexLog } from "../support/session-logs.ts";

const importSessions = (home: Home, ...args: string[]) => home.ok(["import", "sessions", ...args]);
const total = async (home: Home, ...args: string[]) => (await home.ok(["usage", ...args])).total;

async function costsBy(home: Home, by: string) {
  const { rows } = await home.ok(["usage", "--by", by]);
  return Object.fromEntries(rows.map((row: any) => [row.key, row.cost]));
}

test("sessions go to the peers of their work trees, and add up in every grouping", async ({
  home,
}) => {
  const shop = project(home, "shop");
  const cart = shop.worktree("cart");
  new ClaudeLog(home, "one", home.folder("shop/src")).answer("a").answer("b");
  new ClaudeLog(home, "two", cart.path).answer("c", { branch: "cart" });
  new ClaudeLog(home, "three", join(shop.path, "removed/tree")).answer("d");
  codexLog(home, "four", join(home.root, "gone"), "2026-02-04T09:00:00Z");

  expect(await importSessions(home)).toMatchObject({ sessions: 4, logs: 4, unreadable: 0 });
  expect(await costsBy(home, "peer")).toEqual({ shop: 0.36, cart: 0.12, unplaced: 0.265 });
  expect(await costsBy(home, "model")).toEqual({ "claude-opus-4-6": 0.48, "gpt-5.4": 0.265 });
  expect(await costsBy(home, "day")).toEqual({ "2026-02-03": 0.48, "2026-02-04": 0.265 });
  expect(await costsBy(home, "repository")).toEqual({ shop: 0.48, null: 0.265 });
  expect(await costsBy(home, "branch")).toEqual({ main: 0.36, cart: 0.12, queue: 0.265 });
  expect(await total(home, "--peer", "shop")).toMatchObject({ ...answers(3), runs: 2 });
  expect((await home.ok(["peer", "show", "cart"])).engine).toBe("claude-opus-4-6");

  const agent = await Agent.start(home, { cwd: cart.path });
  await agent.boot();
  expect((await home.ok(["peer", "show", "cart"])).state).toBe("awake");
});

test("a repository's import leaves other sessions for later", async ({ home }) => {
  const shop = project(home, "shop");
  new ClaudeLog(home, "one", shop.worktree("cart").path).answer("a");
  new ClaudeLog(home, "two", home.folder("shop-src")).answer("b");
  expect((await importSessions(home, shop.path)).sessions).toBe(1);
  expect(await costsBy(home, "peer")).toEqual({ cart: 0.12 });
  expect((await importSessions(home)).sessions).toBe(1);
  expect(await costsBy(home, "peer")).toEqual({ cart: 0.12, "shop-src": 0.12 });
  expect((await home.refused(["import", "sessions", home.folder("plain")])).message).toMatch(/Git/);
});

test("a response counts once across imports, forks, lost cursors and restores", async ({
  home,
}) => {
  const { path } = project(home);
  const log = new ClaudeLog(home, "one", path).answer("a", { usage: { output_tokens: 5 } });
  await importSessions(home);
  const backup = join(home.root, "backup");
  await home.ok(["backup", backup]);

  log.answer("a").answer("b");
  const fork = new ClaudeLog(home, "fork", path).answer("a").answer("b").answer("c");
  const written = readFileSync(log.path);
  await Promise.all([importSessions(home), importSessions(home)]);
  expect(await total(home)).toMatchObject(answers(3));

  const { head } = await home.receipt(["status"]);
  home.sql("DELETE FROM log_cursors");
  expect(await home.receipt(["import", "sessions"])).toMatchObject({ head, data: { sessions: 0 } });

  await home.ok(["restore", backup]);
  expect((await total(home)).output).toBe(5);
  await importSessions(home);
  expect(readFileSync(log.path)).toEqual(written);
  rmSync(fork.path);
  await importSessions(home);
  expect(await total(home)).toMatchObject(answers(3));
});

test("two spellings of one model share a row", async ({ home }) => {
  new ClaudeLog(home, "one", project(home).path)
    .answer("a")
    .answer("b", { model: "us.anthropic.claude-opus-4-6-20260205-v1:0" });
  await importSessions(home);
  expect(Object.values(await costsBy(home, "model"))).toEqual([0.24]);
});

test("--since cuts a day at that very time", async ({ home }) => {
  const log = new ClaudeLog(home, "one", project(home).path);
  for (const at of ["02T23:00", "03T08:00", "03T16:00", "04T01:00"]) {
    log.answer(at, { at: `2026-02-${at}:00Z` });
  }
  await importSessions(home);
  expect(await total(home, "--since", "2026-02-03T16:00:00Z")).toMatchObject(answers(2));
  expect(await total(home, "--since", "2026-02-03")).toMatchObject(answers(3));
});

test("long and fast requests cost more, and an unknown model is unpriced until the config prices it", async ({
  home,
}) => {
  const { path } = project(home);
  new ClaudeLog(home, "one", path)
    .answer("a", { model: "home-grown" })
    .answer("b", { model: "claude-opus-5", usage: { speed: "fast" } })
    .answer("c", { model: "claude-opus-4-6-20260205" });
  codexLog(home, "two", path, "2026-02-03T12:00:00Z", 300_000);
  await importSessions(home);
  expect(await costsBy(home, "model")).toEqual({
    "home-grown": null,
    "claude-opus-5": 0.24,
    "claude-opus-4-6-20260205": 0.12,
    "gpt-5.4": 1.5225,
  });
  expect(await home.ok(["usage"])).toMatchObject({
    total: { cost: 1.8825, unpricedTokens: 57_000 },
    unpricedModels: ["home-grown"],
  });

  const prices = 'home-grown = { input = 1, output = 10 }\n"gpt-5.4" = { input = 0, output = 0 }';
  home.file("home/config.toml", `[prices]\n${prices}`);
  expect(await costsBy(home, "model")).toMatchObject({ "home-grown": 0.075, "gpt-5.4": 0 });
  home.file("home/config.toml", "prices.home-grown = { input = -1, output = 1 }");
  expect((await home.refused(["usage"])).message).toContain("home-grown: a price is negative");
});

test("a torn line or an unreadable log makes totals partial, and loses nothing else", async ({
  home,
}) => {
  new ClaudeLog(home, "one", project(home).path).answer("a").tear().answer("b");
  const damaged = home.file(
    "user/.local/share/opencode/opencode.db",
    "This is no database at all.",
  );
  const imported = await importSessions(home);
  expect(imported).toMatchObject({ sessions: 1, skippedLines: 1, unreadable: 1 });
  expect(imported.faults[0]).toContain(damaged);
  await importSessions(home);
  const expected = { total: answers(2), partial: true, skippedLines: 2 };
  expect(await home.ok(["usage"])).toMatchObject(expected);
});

test("erased usage leaves every file, and no import brings it back", async ({ home }) => {
  const shop = project(home, "shop");
  const erased = { model: "model-of-heron", branch: "branch-of-heron" };
  const heron = new ClaudeLog(home, "one", shop.worktree("heron").path).answer("a", erased);
  new ClaudeLog(home, "two", shop.path).answer("b").answer("c", { branch: "secret-plan" });
  await importSessions(home);
  const [{ seq }] = home.sql("SELECT seq FROM events WHERE body LIKE '%secret-plan%'");
  await home.ok(["event", "erase", String(seq), "--yes"]);
  await home.ok(["peer", "erase", "heron", "--yes"]);

  heron.answer("d", erased);
  home.sql("DELETE FROM log_cursors");
  expect(await importSessions(home)).toMatchObject({ sessions: 0, erased: 1 });
  expect(await total(home)).toMatchObject(answers(1));
  expect(traces(home, ["-of-heron", "secret-plan"])).toEqual([]);
  const afterErasing = readModels(home);
  await home.ok(["rebuild"]);
  expect(readModels(home)).toEqual(afterErasing);
});

test("a live run is counted after its turn, not again by an import, and with its landed branch", async ({
  home,
}) => {
  const shop = project(home, "shop");
  const cart = shop.worktree("cart");
  const agent = await Agent.start(home, { cwd: cart.path, args: ["--peer", "heron"] });
  const log = new ClaudeLog(home, agent.session, cart.path);
  const fields = { transcript_path: log.path };
  await agent.boot(fields);
  await agent.prompt(fields);
  log.answer("a", { branch: "cart" }).answer("b", { branch: "cart" });
  cart.commit({ message: "Add the cart", files: { "cart.txt": "A cart\n" } });
  await agent.stop(fields);
  await expect.poll(() => costsBy(home, "peer"), { timeout: 30_000 }).toEqual({ heron: 0.24 });
  expect((await importSessions(home)).sessions).toBe(0);

  await home.ok(["survey", "heron"]);
  expect((await home.ok(["usage"])).landed).toEqual([]);
  shop.git("merge", "cart");
  await home.ok(["survey", "heron"]);
  const { landed } = await home.ok(["usage"]);
  expect(landed).toMatchObject([{ branch: "cart", repository: "shop", ...answers(2) }]);

  // Its name is used again, for work that has not landed.
  const twoDaysOn = { env: later("2d") };
  log.answer("c", { branch: "cart", at: new Date(Date.now() + 86_400_000).toISOString() });
  await home.ok(["import", "sessions"], twoDaysOn);
  expect(await home.ok(["usage"], twoDaysOn)).toMatchObject({ total: answers(3), landed });
});
