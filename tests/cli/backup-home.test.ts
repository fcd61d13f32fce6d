// What a backup holds besides the trail: the config, its checks, and the packs.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { boot, connect, project as plainProject } from "../support/connecting.ts";
import { ERASED_BY_0_1_0, traces } from "../support/erasure.ts";
import { CLI, expect, Home, test, until } from "../support/index.ts";
import { Lane, project } from "../support/lanes.ts";
import { draftPack } from "../support/packs.ts";

const CONFIG = `# The team's settings
operator = "Wilhelmina"

[directions]
docs = ["docs/**"] # and nothing else

[checks.tests]
command = "touch ran"
automatic = true
`;
const ENDPOINT = "https://models.example.com/v1";
const endpoint = (key: string, url = ENDPOINT) => `[[endpoints]]\nurl = "${url}"\nkey = "${key}"\n`;

const read = (home: Home, path: string) => readFileSync(join(home.path, path), "utf8");
const values = async (home: Home) => (await home.ok(["config", "show"])).values;

/** A backup of another home, which has this config and a promoted pack. It is stored under `home`. */
async function backupOf(home: Home, config: string) {
  const origin = new Home();
  try {
    origin.file("home/config.toml", config);
    await promote(origin, "The backup's");
    await origin.ok(["peer", "add", "heron"]);
    return await origin.ok(["backup", join(home.root, "team.sqlite")]);
  } finally {
    await origin.dispose();
  }
}

async function promote(home: Home, description: string) {
  const drafts = draftPack(home, (pack) => (pack.description = description));
  await home.ok(["pack", "ratify", "audit_v1", ...drafts]);
  await home.ok(["pack", "promote", "audit_v1", "--yes", ...drafts]);
}

test("a new home gets the settings and packs, and a check runs only after a yes", async ({
  home,
}) => {
  const saved = await backupOf(home, CONFIG);
  const packs = ["packs/audit_v1.json", "packs/audit_v1.mastery_report.json"];
  expect(saved.files).toEqual(["config.toml", ...packs]);

  const { files } = await home.ok(["restore", saved.file]);
  expect(files).toMatchObject({
    written: [...packs, "config.toml"],
    kept: [],
    waitingChecks: [{ name: "tests", command: "touch ran" }],
  });
  expect(read(home, "config.toml")).toBe(`${CONFIG}approved = false\n`);
  expect(home.sql("SELECT name FROM sqlite_schema WHERE name = 'home_files'")).toEqual([]);

  const tree = project(home).worktree("parser");
  const tern = await Lane.open(home, "tern", tree, "--identity", "audit_v1");
  tree.commit();
  expect(await tern.survey()).toMatchObject({
    check: { state: "unverified", reason: expect.stringContaining("waits for the operator's yes") },
  });
  expect(existsSync(join(tree.path, "ran"))).toBe(false);

  await home.ok(["config", "set", files.waitingChecks[0].key, "true"]);
  await tern.survey();
  expect(existsSync(join(tree.path, "ran"))).toBe(true);
});

test("a terminal is shown the checks, and asked", async ({ home }) => {
  const { file } = await backupOf(home, CONFIG);
  const answer = async (typed: string) => {
    const terminal = home.start("script", ["-qec", `"$CLI" restore "$FILE"`, "/dev/null"], {
      env: { CLI, FILE: file },
    });
    let shown = "";
    terminal.stdout!.on("data", (chunk) => (shown += chunk));
    await until("the question", async () => shown.includes("Type yes"));
    expect(shown).toContain("tests: touch ran");
    terminal.stdin!.write(typed);
    expect((await once(terminal, "close"))[0]).toBe(0);
    return (await values(home)).checks.tests.approved;
  };
  expect((await home.run(["restore", file], { input: "yes\n" })).status).toBe(0);
  expect(await answer("no\n")).toBe(false);
  expect(await answer("yes\n")).toBe(true);
  expect((await home.ok(["restore", file])).files.waitingChecks).toEqual([]);
});

test("a home's own settings and packs are not lost, and restoring what was kept brings them back", async ({
  home,
}) => {
  const { file } = await backupOf(home, CONFIG);
  const own = '# Mine\n[checks.tests]\ncommand = "make"\n[checks.lint]\ncommand = "make lint"\n';
  home.file("home/config.toml", `operator = "Ada"\n${own}`);
  await promote(home, "The home's");
  const pack = read(home, "packs/audit_v1.json");

  const { kept, files } = await home.ok(["restore", file]);
  expect(await values(home)).toEqual({
    operator: "Ada",
    directions: { docs: ["docs/**"] },
    checks: {
      tests: { command: "touch ran", automatic: true, approved: false },
      lint: { command: "make lint" },
    },
  });
  expect(read(home, "packs/audit_v1.json")).toContain("The backup's");
  expect(files.kept.map((path: string) => readFileSync(path, "utf8"))).toEqual(
    expect.arrayContaining([own, pack]),
  );

  await home.ok(["restore", kept]);
  expect((await values(home)).checks.tests.command).toBe("make");
  await home.ok(["wake", (await home.ok(["peer", "add", "tern"])).id, "--identity", "audit_v1"]);
  expect(read(home, "packs/audit_v1.json")).toBe(pack);
});

test("a config that cannot be read gives way, and is kept", async ({ home }) => {
  const { file } = await backupOf(home, CONFIG);
  home.file("home/config.toml", "not = toml");
  const { files } = await home.ok(["restore", file]);
  expect(readFileSync(files.kept[0], "utf8")).toBe("not = toml");
  expect((await values(home)).operator).toBe("Wilhelmina");
});

test("an endpoint's key stays out of a backup, and a restore says which are needed", async ({
  home,
}) => {
  const other = "https://other.example.com/v1";
  const saved = await backupOf(home, endpoint("zanzibar-1") + endpoint("zanzibar-2", other));
  expect(saved.keysLeftOut).toEqual([ENDPOINT, other]);
  expect(readFileSync(saved.file).includes("zanzibar")).toBe(false);

  home.file("home/config.toml", endpoint("timbuktu"));
  const { files } = await home.ok(["restore", saved.file]);
  expect(files.endpointsWithoutKeys).toEqual([other]);
  expect(read(home, "config.toml")).toContain("timbuktu");
});

test("an erased operator's name does not come back in the config", async ({ home }) => {
  home.file("home/config.toml", CONFIG);
  await home.ok(["peer", "add", "heron"]);
  const { file } = await home.ok(["backup", join(home.root, "team.sqlite")]);
  await home.ok(["operator", "erase", "Wilhelmina", "--yes"]);
  rmSync(join(home.path, "config.toml"));

  await home.ok(["restore", file]);
  expect(Object.keys(await values(home))).toEqual(["directions", "checks"]);
  expect(traces(home, ["wilhelmina"])).toEqual([]);
});

test("an operator who is erased later is in no kept config", async ({ home }) => {
  const { file } = await backupOf(home, CONFIG);
  home.file("home/config.toml", 'operator = "Bartholomew"\n[probe]\nbaseline = "7d"\n');
  await home.ok(["restore", file]);
  await home.ok(["peer", "add", "tern"]);
  await home.ok(["operator", "erase", "Bartholomew", "--yes"]);
  await home.ok(["operator", "erase", "Wilhelmina", "--yes"]);
  expect(traces(home, ["bartholomew", "wilhelmina"])).toEqual([]);
});

test("a backup of version 0.1.0 restores, and says that it holds the trail alone", async ({
  home,
}) => {
  home.file("home/config.toml", CONFIG);
  const { status, stdout } = await home.run(["restore", ERASED_BY_0_1_0]);
  expect([status, stdout]).toEqual([0, expect.stringContaining("holds the trail alone")]);
  expect(read(home, "config.toml")).toBe(CONFIG);
  await home.ok(["peer", "show", "heron"]);
});

test("a backup whose files are damaged or misplaced replaces nothing", async ({ home }) => {
  const bytes = readFileSync((await backupOf(home, CONFIG)).file);
  const { head } = await home.receipt(["status"]);
  for (const [change, cause] of [
    ["content = 'operator = 1'", "is damaged"],
    ["path = 'packs/../../outside'", "which no home has"],
  ]) {
    const file = home.file("edited.sqlite", bytes);
    execFileSync("sqlite3", [file, `UPDATE home_files SET ${change} WHERE path = 'config.toml'`]);
    expect((await home.refused(["restore", file])).message).toContain(cause);
  }
  expect((await home.receipt(["status"])).head).toEqual(head);
  expect(existsSync(join(home.path, "packs"))).toBe(false);
});

test("an edit of the config keeps its byte-order mark and line ends", async ({ home }) => {
  home.file("home/config.toml", '\ufeff# Mine\r\noperator = "Ada"\r\n');
  await home.ok(["config", "set", "operator", "Zoë"]);
  expect(read(home, "config.toml")).toBe('\ufeff# Mine\r\noperator = "Zoë"\r\n');
});

test("a lost home gets its connections back, and a living one keeps its own", async ({ home }) => {
  const [shop, docs] = [plainProject(home), plainProject(home, undefined, "docs")];
  await connect(home, shop, "codex");
  const { file } = await home.ok(["backup", join(home.root, "team.sqlite")]);

  rmSync(home.path, { recursive: true });
  await home.ok(["restore", file]);
  expect((await boot(home, shop, { harness: "codex" })).told).toContain("A record of this peer");

  await connect(home, docs, "codex");
  await home.ok(["restore", file]);
  expect((await boot(home, docs, { harness: "codex" })).told).toContain("A record of this peer");
});
