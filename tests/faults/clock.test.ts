// A command that ran under a wrong clock, and a deed with a wrong date, do no lasting harm.
import { execFileSync } from "node:child_process";
import { awake, importDeeds } from "../support/deeds.ts";
import { Agent, expect, type Home, test } from "../support/index.ts";

const DAY = 86_400_000;
const PRELOAD = execFileSync("faketime", ["-f", "+0", "printenv", "LD_PRELOAD"]).toString().trim();

/** The options of a command whose clock is off by this much, such as `+365d`. */
const offBy = (offset: string) => ({
  env: { LD_PRELOAD: PRELOAD, FAKETIME: offset, FAKETIME_DONT_FAKE_MONOTONIC: "1" },
});
const AHEAD = offBy("+365d");
const BEHIND = offBy("-365d");

const daysAhead = (time: string) => Math.round((Date.parse(time) - Date.now()) / DAY) || 0;
const card = (home: Home, options = {}) => home.ok(["peer", "show", "heron"], options);
const claim = (ttl: string) => ["claim", "add", "It holds", "--ttl", ttl, "--next", "Look"];
const firstClaim = async (home: Home, options = {}) =>
  (await home.ok(["claim", "list", "--all"], options)).claims[0];
const clockFinding = async (home: Home) =>
  (await home.ok(["doctor"])).findings.find((finding) => finding.subject === "Clock");

test("after a command a year ahead, only recordedAt stays there", async ({ home }) => {
  const heron = await awake(home, "heron");
  expect(await clockFinding(home)).toBeUndefined();
  await home.ok(["record", "Under the wrong clock"], { ...heron, ...AHEAD });

  const made = await home.ok(claim("1m"), heron);
  expect(made.state).toBe("fresh");
  expect((await firstClaim(home, offBy("+2m"))).state).toBe("stale");

  const { events } = await home.ok(["log"]);
  const event = events.find(({ seq }) => seq === made.seq);
  expect([daysAhead(event.at), daysAhead(event.recordedAt)]).toEqual([0, 365]);
  expect(daysAhead((await card(home)).lastActiveAt)).toBe(0);
  expect(await clockFinding(home)).toMatchObject({
    verdict: "warning",
    text: expect.stringContaining("recordedAt"),
  });
  await home.ok(["verify"]);
});

test("a lease that was granted a year ahead lasts one TTL", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  await home.ok(["wake", "heron", "--ttl", "10m"], AHEAD);
  const { state, wake } = await card(home);
  expect([state, daysAhead(wake.expiresAt)]).toEqual(["awake", 0]);

  const later = offBy("+11m");
  const lapsed = await card(home, later);
  expect([lapsed.state, daysAhead(lapsed.wake.endedAt)]).toEqual(["lapsed", 0]);
  await home.ok(["wake", "heron"], later);
  expect(await card(home, later)).toMatchObject({ state: "awake", wake: { fence: 2 } });
});

test("a holder whose lease a wrong clock ended carries on", async ({ home }) => {
  const heron = await awake(home, "heron");
  expect((await home.ok(["roster"], AHEAD)).lapsed).toBe(1);
  await home.ok(["record", "Still here"], heron);
  expect(await home.ok(["roster"])).toMatchObject({ awake: 1, lapsed: 0 });
  await home.ok(["sleep"], heron);
  expect((await home.ok(["roster"])).peers[0].state).toBe("dormant");
});

test("a claim that was made ahead is not fresh, now or when its date comes", async ({ home }) => {
  const heron = await awake(home, "heron");
  const { id } = await home.ok(claim("2d"), { ...heron, ...AHEAD });
  expect(await firstClaim(home)).toMatchObject({
    state: "stale",
    reason: expect.stringContaining("clock"),
  });

  await home.ok(["record", "Work goes on"], heron);
  await home.ok(["record", "And on"], { ...heron, ...offBy("+2m") });
  expect((await firstClaim(home, offBy("+366d"))).state).toBe("stale");
  expect((await home.ok(["claim", "refresh", id], heron)).claims[0].state).toBe("fresh");
});

test("an automatic claim that was read ahead is read again", async ({ home }) => {
  const repository = home.repository();
  repository.commit();
  repository.git("switch", "--create", "parser");
  repository.commit();
  await awake(home, "heron", "--worktree", repository.path);
  await home.ok(["survey", "heron"], AHEAD);
  const { claims } = await home.ok(["survey", "heron"]);
  expect(claims.length).toBeGreaterThan(0);
  for (const { state, observedAt } of claims) {
    expect([state, daysAhead(observedAt)]).toEqual(["fresh", 0]);
  }
});

test("after hooks a year ahead, the card follows the agent again", async ({ home }) => {
  const options = { cwd: home.root, args: ["--peer", "heron"] };
  const early = await Agent.start(home, { ...options, ...AHEAD });
  await early.boot({ model: "gpt-5" });
  await early.prompt();
  expect((await card(home)).activity).toBe("unknown");
  await early.end();

  const agent = await Agent.start(home, options);
  await agent.boot({ model: "gpt-6" });
  await agent.prompt();
  const now = await card(home);
  expect(now).toMatchObject({ state: "awake", activity: "working", engine: "gpt-6" });
  expect([daysAhead(now.activitySince), daysAhead(now.lastActiveAt)]).toEqual([0, 0]);
  expect((await card(home, offBy("+31m"))).activity).toBe("unknown");
});

test("a waiting agent still waits after a read a year ahead", async ({ home }) => {
  const agent = await Agent.start(home, { cwd: home.root, args: ["--peer", "heron"] });
  await agent.boot();
  const { activitySince } = await card(home);
  await home.ok(["roster"], AHEAD);
  const after = await card(home);
  expect(after).toMatchObject({ state: "awake", activity: "waiting", activitySince });
  expect([daysAhead(after.activityClaim.observedAt), daysAhead(after.wake.expiresAt)]).toEqual([
    0, 1,
  ]);
});

test("a boot a year ahead does not put off the probe", async ({ home }) => {
  const heron = await awake(home, "heron");
  await home.ok(["self"], { ...heron, ...AHEAD });
  await home.ok(["record", "Back"], heron);
  await home.ok(["self"], heron);
  expect(daysAhead((await home.ok(["probe", "show", "heron"])).nextRunAt)).toBe(7);
});

test.for([
  ["ahead", AHEAD, {}],
  ["behind", {}, BEHIND],
] as const)("the last name stands, though one was taken %s", async ([, ...clocks], { home }) => {
  const heron = await awake(home, "heron");
  for (const [index, name] of ["Egret", "Grebe"].entries()) {
    const { round } = await home.ok(["name", "sketch", "heron", name, "--reason", "It fits"]);
    await home.ok(["name", "assent", String(round)], { ...heron, ...clocks[index] });
  }
  expect((await card(home)).name).toBe("Grebe");
});

test("a declared era still ends when another engine is seen", async ({ home }) => {
  await home.ok(["peer", "add", "tern"], AHEAD);
  await home.ok(["peer", "add", "heron"]);
  await home.ok(["era", "add", "heron", "--model", "gpt-5", "--since", "2026-01-01T00:00:00Z"]);
  await home.ok(["wake", "heron", "--model", "gpt-6"]);
  expect((await card(home)).engine).toBe("gpt-6");
});

test("commands a year behind end no lease and no claim", async ({ home }) => {
  const heron = await awake(home, "heron");
  await home.ok(claim("1h"), heron);
  const before = await card(home);
  await home.ok(["roster"], BEHIND);
  await home.ok(["peer", "add", "tern"], BEHIND);
  expect(await card(home)).toEqual(before);
  expect(home.sql("SELECT kind FROM events WHERE kind LIKE '%lapsed'")).toEqual([]);

  await home.ok(["sleep"], { ...heron, ...BEHIND });
  expect((await home.ok(["roster"])).awake).toBe(0);
});

test("a deed dated 2062 sets neither the engine nor the last activity", async ({ home }) => {
  const deed = { peer: "heron", at: "2026-03-02T10:00:00Z", text: "Tune the queue" };
  await importDeeds(home, [{ ...deed, engine: "gpt-5" }]);
  const { sparkline } = await card(home);
  await importDeeds(home, [{ ...deed, at: "2062-03-02T10:00:00Z", engine: "gpt-6" }]);

  const expected = { deeds: 2, engine: "gpt-5", lastActiveAt: deed.at };
  expect(await card(home)).toMatchObject({ ...expected, sparkline });
  expect((await home.ok(["roster"])).activeThisWeek).toBe(0);
  expect((await home.ok(["era", "list", "heron"])).eras).toMatchObject([{ until: null }]);
  await home.ok(["rebuild"]);
  expect(await card(home, offBy("+40y"))).toMatchObject(expected);
});

test("a deed with a wrong date does not stay at the top of the self-view", async ({ home }) => {
  const heron = await awake(home, "heron");
  await home.ok(["record", "The earlier deed"], { ...heron, ...AHEAD });
  await home.ok(["record", "The later deed"], heron);
  expect((await home.ok(["self"], heron)).text).toMatch(/The later deed[^]*The earlier deed/);
});
