import { existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { execFileSync } from "node:child_process";
import { buffer } from "node:stream/consumers";
import { threeAuthors, traces } from "../support/erasure.ts";
import { expect, type Home, test } from "../support/index.ts";

async function backUp(home: Home, name = "team.sqlite") {
  const file = join(home.folder("back ups"), name);
  return { ...(await home.ok(["backup", file])), file };
}

const handles = async (home: Home, ...flags: string[]) =>
  (await home.ok(["roster", "--all", ...flags])).peers.map((peer) => peer.handles[0]).sort();

test("a backup taken while others write holds every write acknowledged before it", async ({
  home,
}) => {
  await home.ok(["peer", "add", "heron"]);
  const { token } = await home.ok(["wake", "heron"]);
  let [acknowledged, writing] = [0, true];
  const write = async () => {
    while (writing) acknowledged = (await home.ok(["record", "Busy"], { token })).seq;
  };
  const writers = [write(), write()];
  await expect.poll(() => acknowledged, { timeout: 60_000 }).toBeGreaterThan(0);
  const before = acknowledged;
  const saved = await backUp(home).finally(() => (writing = false));
  await Promise.all(writers);

  expect(saved.events).toBeGreaterThanOrEqual(before);
  expect(statSync(saved.file).mode & 0o777).toBe(0o600);
  expect(readdirSync(dirname(saved.file))).toEqual(["team.sqlite"]);
  await home.ok(["verify", "--against", saved.witness]);

  const fresh = ["--home", join(home.root, "fresh")];
  expect((await home.ok(["restore", saved.file, ...fresh])).events).toBe(saved.events);
  await home.ok(["verify", "--against", saved.witness, ...fresh]);
});

test("a backup overwrites nothing unasked, and stays out of the home", async ({ home }) => {
  const { file } = await backUp(home);
  expect((await home.refused(["backup", file])).code).toBe("conflict");
  await home.ok(["backup", file, "--force"]);
  for (const place of [join(home.path, "trail.sqlite"), join(home.path, "copy"), home.root, "-"]) {
    expect((await home.refused(["backup", place, "--force"])).code).toBe("invalid");
  }
});

test("a restore ends every wake, rises above every fence, and keeps what it replaces", async ({
  home,
}) => {
  await home.ok(["peer", "add", "heron"]);
  const early = await home.ok(["wake", "heron"]);
  const saved = await backUp(home);
  await home.ok(["sleep"], { token: early.token });
  await home.ok(["peer", "add", "tern"]);
  const late = await home.ok(["wake", "heron"]);
  const { head } = await home.receipt(["status"]);
  const { ino } = statSync(join(home.path, "trail.sqlite"));

  const restored = await home.ok(["restore", saved.file]);
  expect(restored).toMatchObject({ events: saved.events, replaced: head, wakesEnded: 1, fence: 3 });
  expect(statSync(join(home.path, "trail.sqlite")).ino).toBe(ino);
  expect((await home.ok(["roster"])).peers).toMatchObject([{ name: "heron", state: "dormant" }]);
  for (const { token } of [early, late]) {
    expect((await home.refused(["record", "Too late"], { token })).code).toBe("fenced");
  }
  const [event] = (await home.ok(["log", "--kind", "trail.restored"])).events;
  expect(event.refs).toMatchObject({ replaced: head, fence: 3 });
  await home.ok(["rebuild"]);
  expect((await home.ok(["wake", "heron"])).fence).toBe(4);

  await home.ok(["restore", restored.kept]);
  expect(await handles(home)).toEqual(["heron", "tern"]);
  expect((await home.ok(["wake", "tern"])).fence).toBeGreaterThan(4);
});

test("no write is lost between the kept trail and the restored one", async ({ home }) => {
  const saved = await backUp(home);
  const added: string[] = [];
  let writing = true;
  const write = async (writer: number) => {
    for (let count = 0; writing; count += 1) {
      const { status, stderr } = await home.run(["peer", "add", `p-${writer}-${count}`]);
      if (status === 0) added.push(`p-${writer}-${count}`);
      else expect(stderr).toContain("a backup was restored while this ran");
    }
  };
  const writers = [write(1), write(2), write(3)];
  const { kept } = await home.ok(["restore", saved.file]).finally(() => (writing = false));
  await Promise.all(writers);

  const found = [...(await handles(home)), ...(await handles(home, "--home", dirname(kept)))];
  expect(found.sort()).toEqual(added.sort());
  await home.ok(["verify"]);
});

test("a restore applies known erasures again, and a later one covers the kept copy", async ({
  home,
}) => {
  const empty = await backUp(home, "empty.sqlite");
  const { repository, words } = await threeAuthors(home);
  const saved = await backUp(home);
  await home.ok(["peer", "erase", "Zephyrine Quagmire", "--yes"]);

  expect(await home.ok(["restore", saved.file])).toMatchObject({
    erasuresApplied: 1,
    obstacle: null,
  });
  expect(traces(home, words.zephyr)).toEqual([]);
  expect(traces(home, words.osgood).join()).toContain("replaced/");

  // This backup is older than the peers, so the import gives them new ids.
  await home.ok(["restore", empty.file]);
  const error = await home.refused(["peer", "erase", "Osgood Thackeray", "--yes"]);
  expect(error.hint).toContain("Only the copy in");
  await home.ok(["import", "git", repository.path]);
  expect(await handles(home)).toEqual(["heron", "osgood-thackeray"]);
  const receipt = await home.ok(["peer", "erase", "Osgood Thackeray", "--yes"]);
  expect(receipt.copies).toHaveLength(2);
  expect(traces(home, [...words.zephyr, ...words.osgood])).toEqual([]);
  for (const copy of [home.path, ...receipt.copies]) await home.ok(["verify", "--home", copy]);
});

test("an erasure in another home's backup reaches the trail that it replaces", async ({ home }) => {
  const { repository, words } = await threeAuthors(home);
  const [other, file] = [["--home", join(home.root, "other")], join(home.root, "other.sqlite")];
  await home.ok(["import", "git", repository.path, ...other]);
  await home.ok(["peer", "erase", "Osgood Thackeray", "--yes", ...other]);
  await home.ok(["backup", file, ...other]);

  await home.ok(["restore", file]);
  expect(traces(home, words.osgood)).toEqual([]);
});

test("a file that is no sound backup replaces nothing", async ({ home }) => {
  await threeAuthors(home);
  const bytes = readFileSync((await backUp(home)).file);
  const [edited, foreign] = [home.file("edited", bytes), join(home.root, "foreign")];
  execFileSync("sqlite3", [edited, "UPDATE events SET at = '2020-01-01T00:00:00Z' WHERE seq = 4"]);
  execFileSync("sqlite3", [foreign, "CREATE TABLE notes (text)"]);
  const { head } = await home.receipt(["status"]);

  expect(await home.refused(["restore", edited])).toMatchObject({ code: "chain_broken", seq: 4 });
  expect((await home.refused(["restore", "missing"])).code).toBe("not_found");
  const cut = home.file("cut", bytes.subarray(0, bytes.length / 2));
  for (const file of [
    cut,
    foreign,
    home.file("empty", ""),
    home.file("text", "hello"),
    home.root,
  ]) {
    expect((await home.refused(["restore", file])).code).toBe("invalid");
  }
  expect((await home.receipt(["status"])).head).toEqual(head);
  expect(["replaced", "restoring"].filter((name) => existsSync(join(home.path, name)))).toEqual([]);
});

test("a damaged trail can be restored, and holds up erasures until it is deleted", async ({
  home,
}) => {
  const { words } = await threeAuthors(home);
  const saved = await backUp(home);
  truncateSync(join(home.path, "trail.sqlite"), 20_000);
  await home.refused(["restore", home.file("text", "hello")]);
  expect(statSync(join(home.path, "trail.sqlite")).size).toBe(20_000);

  await home.ok(["restore", saved.file]);
  await home.ok(["verify", "--against", saved.witness]);

  const { message, details } = await home.refused(["peer", "erase", "Osgood Thackeray", "--yes"]);
  expect(message).toContain(`${details.copies[0]} cannot be purged`);
  rmSync(details.copies[0], { recursive: true });
  expect((await home.ok(["erasure", "resume"])).complete).toBe(true);
  expect(traces(home, words.osgood)).toEqual([]);
});

test.for([
  ["an emptied trail", "is empty", (home) => truncateSync(join(home.path, "trail.sqlite"))],
  [
    "an edited trail that an older build left",
    "does not match",
    (home) => home.sql("UPDATE state SET fold_version = 1; UPDATE events SET body = '{}'"),
  ],
] as const)("%s is named, and can be restored", async ([, cause, damage], { home }) => {
  await home.ok(["peer", "add", "heron"]);
  const saved = await backUp(home);
  damage(home);
  expect((await home.refused(["verify"])).message).toContain(cause);
  await home.ok(["restore", saved.file]);
  await home.ok(["verify", "--against", saved.witness]);
});

test("a backup goes through a pipe, and mends a trail that lost its events", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const input = await buffer(home.spawn(["backup", "-"]).stdout!);
  home.sql("DROP TABLE events");
  await home.ok(["restore", "-"], { input });
  expect(await handles(home)).toEqual(["heron"]);
});

test("an export replaces only an empty file or an earlier bundle", async ({ home }) => {
  const { file } = await backUp(home, "team.bak");
  for (const command of [["export"], ["profile", "export"]]) {
    expect((await home.refused([...command, file])).code).toBe("conflict");
  }
  await home.ok(["restore", file]);
  await home.ok(["export", file, "--force"]);
  await home.ok(["export", file]);
  await home.ok(["export", home.file("empty", "")]);
});

test("the trail is its owner's alone, even in a folder that others can enter", async ({ home }) => {
  home.folder("home");
  await home.ok(["status"]);
  expect(statSync(join(home.path, "trail.sqlite")).mode & 0o777).toBe(0o600);
});
