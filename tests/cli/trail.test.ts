import { createHash } from "node:crypto";
import { cpSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { awake, importDeeds, manyDeeds } from "../support/deeds.ts";
import { expect, test } from "../support/index.ts";

test("a new home is private, in WAL mode, and starts with its own id", async ({ home }) => {
  const { events } = await home.ok(["log"]);
  expect(events).toMatchObject([{ seq: 1, kind: "home.created" }]);
  expect(events[0].refs.home).toMatch(/^h_[0-9a-f]{16}$/);
  expect(statSync(home.path).mode & 0o777).toBe(0o700);
  expect(home.sql("PRAGMA journal_mode")).toEqual([{ journal_mode: "wal" }]);
});

test("the stored hashes are those that docs/trail-format.md describes", async ({ home }) => {
  await importDeeds(home, [{ peer: "héron", at: "2026-01-01T00:00:00.250Z", text: "Naïve ✓" }]);
  const integer = (value) => Buffer.from(value.toString(16).padStart(16, "0"), "hex");
  const bytes = (hex) => Buffer.from(hex, "hex");
  const hash = (...fields) =>
    fields
      .map((field) => Buffer.from(field))
      .reduce((sum, field) => sum.update(integer(field.length)).update(field), createHash("sha256"))
      .digest();
  const columns = "seq, kind, version, subject, actor, tier, at, recorded_at, refs, body";
  const rows = home.sql(`SELECT ${columns}, hex(salt) AS salt, hex(hash) AS hash FROM events`);
  let previous = Buffer.alloc(32);
  for (const row of rows) {
    const header = [row.subject, row.actor, row.tier, row.at, row.recorded_at, row.refs];
    const digest = hash("wakeline.body/v1", bytes(row.salt), row.body);
    const place = [previous, integer(row.seq), row.kind, integer(row.version)];
    previous = hash("wakeline.event/v1", ...place, ...header, digest);
    expect(previous).toEqual(bytes(row.hash));
  }
  expect((await home.receipt(["status"])).head).toEqual({ seq: 4, hash: previous.toString("hex") });
});

test.for([
  ["an edited body", `UPDATE events SET body = '{"text":"x"}' WHERE seq = 6`, 6],
  ["an edited time", "UPDATE events SET at = '2020-01-01T00:00:00Z' WHERE seq = 6", 6],
  ["an edited kind", "UPDATE events SET kind = 'note' WHERE seq = 6", 6],
  ["an edited tier", "UPDATE events SET tier = 'private' WHERE seq = 6", 6],
  ["an edited subject", "UPDATE events SET subject = 'team' WHERE seq = 6", 6],
  ["edited refs", "UPDATE events SET refs = refs || ' ' WHERE seq = 6", 6],
  ["a body of another type", "UPDATE events SET body = x'00ff' WHERE seq = 6", 6],
  ["a blanked body", "UPDATE events SET body = NULL WHERE seq = 6", 6],
  ["a blanked body and salt", "UPDATE events SET body = NULL, salt = NULL WHERE seq = 6", 6],
  ["a deleted event", "DELETE FROM events WHERE seq = 6", 6],
  ["a deleted first event", "DELETE FROM events WHERE seq = 1", 1],
  ["a deleted last event", "DELETE FROM events WHERE seq = 9", 9],
  [
    "two swapped events",
    "UPDATE events SET seq = -seq WHERE seq IN (6, 7); UPDATE events SET seq = 13 + seq WHERE seq < 0",
    6,
  ],
] as const)("verify names the first bad event after %s", async ([, edit, seq], { home }) => {
  await importDeeds(home, manyDeeds("heron", 6));
  expect((await home.ok(["verify"])).events).toBe(9);
  home.sql(edit);
  expect(await home.refused(["verify"])).toMatchObject({ code: "chain_broken", seq });
  expect(await home.refused(["rebuild"])).toMatchObject({ code: "chain_broken", seq });
});

test("a kept head reveals a cut tail and a rewrite, which verify alone cannot", async ({
  home,
}) => {
  await importDeeds(home, manyDeeds("heron", 2));
  const older = ["--home", join(home.root, "older")];
  cpSync(home.path, older[1], { recursive: true });
  await home.ok(["peer", "add", "quill"]);
  const against = ["verify", "--against", (await home.ok(["verify"])).witness];
  await home.ok(["peer", "add", "tern"]);
  await home.ok(against);

  await home.ok(["verify", ...older]);
  expect(await home.refused([...against, ...older])).toMatchObject({
    code: "chain_broken",
    seq: 6,
  });
  await home.ok(["peer", "add", "impostor", ...older]);
  expect(await home.refused([...against, ...older])).toMatchObject({
    code: "chain_broken",
    seq: 6,
  });
  expect((await home.refused(["verify", "--against", "6:beef"])).code).toBe("invalid");
});

test("a newer format is refused untouched", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  home.sql("PRAGMA user_version = 99");
  const before = readFileSync(join(home.path, "trail.sqlite"));
  for (const command of [["roster"], ["peer", "add", "quill"], ["rebuild"]]) {
    const error = await home.refused(command);
    expect(error).toMatchObject({
      code: "unavailable",
      message: expect.stringContaining("format 99"),
    });
  }
  expect(readFileSync(join(home.path, "trail.sqlite")).equals(before)).toBe(true);
});

test("views of an older version are rebuilt, and those of a newer one refused", async ({
  home,
}) => {
  await importDeeds(home, manyDeeds("heron", 3));
  const roster = await home.ok(["roster"]);
  home.sql("UPDATE state SET fold_version = 0");
  expect(await home.ok(["roster"])).toEqual(roster);
  expect((await home.refused(["rebuild", "--fold-version", "999"])).code).toBe("unavailable");
  home.sql("UPDATE state SET fold_version = 999");
  expect((await home.refused(["peer", "add", "quill"])).code).toBe("unavailable");
});

test("a rebuild mends damaged views, and keeps a live lease", async ({ home }) => {
  const heron = await awake(home, "heron");
  await home.ok(["record", "Ship it", "--direction", "core"], heron);
  const views = () => Promise.all([home.ok(["roster"]), home.ok(["drift", "heron"])]);
  const before = await views();
  const [{ generation }] = home.sql("SELECT generation FROM state");
  home.sql(`DELETE FROM v${generation}_weeks; DELETE FROM v${generation}_records`);
  expect(await views()).not.toEqual(before);
  await home.ok(["rebuild"]);
  expect(await views()).toEqual(before);
  await home.ok(["record", "Still here"], heron);
});

test("log is newest first, filters by peer, and pages", async ({ home }) => {
  await importDeeds(home, [...manyDeeds("heron", 3), ...manyDeeds("quill", 3)]);
  const first = await home.ok(["log", "--peer", "heron", "--limit", "2"]);
  expect(first.events.map((event) => event.body.text)).toEqual(["Deed number 2", "Deed number 1"]);
  expect(first.more).toBe(true);
  const rest = await home.ok(["log", "--peer", "heron", "--before", String(first.events[1].seq)]);
  expect(rest.events.map((event) => event.kind)).toEqual(["record.added", "peer.born"]);
});

test("a rebuild brings back views that were dropped", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const roster = await home.ok(["roster"]);
  const views = home.sql(
    "SELECT name FROM pragma_table_list WHERE name GLOB 'v[0-9]*_*' AND type != 'shadow'",
  );
  home.sql(views.map(({ name }) => `DROP TABLE ${name};`).join(""));
  expect((await home.refused(["roster"])).hint).toContain("wakeline rebuild");
  await home.ok(["verify"]);
  await home.ok(["rebuild"]);
  expect(await home.ok(["roster"])).toEqual(roster);
});
