import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { awake, importDeeds, jsonLines, manyDeeds } from "../support/deeds.ts";
import { CLI, expect, test } from "../support/index.ts";

/** The error of a command that a shell script runs as `"$@"`. */
async function refusedIn(home, script: string, args: string[], options = {}) {
  const child = home.start("sh", ["-c", script, "sh", ...args, "--json"], options);
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, "exit")]);
  expect(status, stdout).toBe(1);
  return JSON.parse(stdout).error;
}

test("a disk that takes no more is named, and nothing recorded is lost", async ({ home }) => {
  const file = home.file("many.jsonl", jsonLines(manyDeeds("heron", 3000)));
  await importDeeds(home, manyDeeds("heron", 10));
  // A limit on the size of files fills the disk for one process, and needs no privilege.
  const script = 'trap "" XFSZ; ulimit -f 2000; exec "$@"';
  const error = await refusedIn(home, script, [CLI, "import", "jsonl", file]);
  expect(error).toMatchObject({ code: "unavailable", message: expect.stringContaining("disk") });
  await home.ok(["verify"]);
  await home.ok(["import", "jsonl", file]);
  expect((await home.ok(["peer", "show", "heron"])).deeds).toBe(3000);
});

test("a read-only home is named, and left whole", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  // Root ignores permissions, so it runs a copy of the program as nobody.
  const user = process.getuid!() === 0 ? { uid: 65534, gid: 65534 } : {};
  const program = join(home.root, "wakeline");
  fs.copyFileSync(CLI, program);
  fs.chmodSync(home.root, 0o755);
  fs.chmodSync(join(home.path, "trail.sqlite"), 0o444);
  fs.chmodSync(home.path, 0o555);
  const error = await refusedIn(home, 'exec "$@"', [program, "peer", "add", "quill"], user);
  fs.chmodSync(home.path, 0o700);
  fs.chmodSync(join(home.path, "trail.sqlite"), 0o600);
  expect(error.message).toContain("read-only");
  expect((await home.ok(["roster"])).total).toBe(1);
});

test.for([
  ["cut in half", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ["cut to its header", (bytes) => bytes.subarray(0, 100)],
  ["emptied", (bytes) => bytes.subarray(0, 0)],
  ["overwritten at its start", (bytes) => bytes.fill(0x41, 0, 64)],
  ["overwritten after its first page", (bytes) => bytes.fill(0x41, 4096)],
] as const)("a trail that was %s is named, and left as it is", async ([, damage], { home }) => {
  await importDeeds(home, manyDeeds("heron", 300));
  home.sql("PRAGMA wal_checkpoint(TRUNCATE)");
  const path = join(home.path, "trail.sqlite");
  const damaged = damage(fs.readFileSync(path));
  fs.writeFileSync(path, damaged);
  for (const command of [["roster"], ["verify"], ["peer", "add", "quill"]]) {
    expect((await home.refused(command)).message).toContain("truncated or corrupted");
  }
  expect(fs.readFileSync(path).equals(damaged)).toBe(true);
});

test("a trail that was deleted starts anew", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  fs.rmSync(join(home.path, "trail.sqlite"));
  expect((await home.ok(["roster"])).total).toBe(0);
});

test("another program's database is not taken over", async ({ home }) => {
  home.folder("home");
  home.sql("CREATE TABLE recipes (name)");
  expect((await home.refused(["roster"])).message).toContain("another program");
  expect(home.sql("SELECT name FROM sqlite_schema")).toEqual([{ name: "recipes" }]);
});

test("a vanished repository is named, and its deeds stay", async ({ home }) => {
  const repository = home.repository();
  repository.commit();
  await home.ok(["import", "git", repository.path]);
  const source = ["--source", `git:${repository.path}#main`];
  const claim = ["claim", "add", "Main is green", "--ttl", "1h", "--next", "Look", ...source];
  await home.ok(claim, await awake(home, "heron"));
  fs.rmSync(repository.path, { recursive: true });

  expect((await home.refused(["import", "git", repository.path])).message).toContain(
    repository.path,
  );
  expect((await home.ok(["claim", "list"])).claims).toMatchObject([{ state: "stale" }]);
  expect((await home.ok(["peer", "show", "ada"])).deeds).toBe(1);
  const { repositories } = await home.ok(["repository", "list"]);
  expect(repositories[0].locations).toMatchObject([{ missing: true }]);
});

test("endless input is refused under a memory cap", async ({ home }) => {
  const script = 'ulimit -v 500000; exec "$@" < /dev/zero';
  expect((await refusedIn(home, script, [CLI, "import", "jsonl", "-"])).code).toBe("too_large");
});

test("reads with nothing due write nothing", async ({ home }) => {
  // The trail holds the second glob masked, since it is a key.
  const globs = ["sk-learn-compatible-estimators/**", `ghp_${"q7Zr".repeat(9)}/**`];
  home.file("home/config.toml", `[directions]\nml = ${JSON.stringify(globs)}\n`);
  const heron = await awake(home, "heron");
  await home.ok(["claim", "add", "Quiet", "--ttl", "1h", "--next", "Look"], heron);
  const stored = () =>
    ["trail.sqlite", "trail.sqlite-wal"]
      .map((name) => join(home.path, name))
      .map((path) => (fs.existsSync(path) ? fs.readFileSync(path, "base64") : ""))
      .join();
  const before = stored();
  for (const command of [
    ["roster"],
    ["self", "heron"],
    ["claim", "list"],
    ["attention"],
    ["log"],
  ]) {
    await home.ok(command);
  }
  expect(stored() === before).toBe(true);
});
