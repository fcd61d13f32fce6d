// What holds for every command.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { awake, importDeeds, manyDeeds } from "../support/deeds.ts";
import { expect, test } from "../support/index.ts";

const ESCAPE = "\x1b";

test("--json prints one object, with the status that the outcome has", async ({ home }) => {
  const outcome = async (...args) => {
    const { status, stdout } = await home.run([...args, "--json"]);
    return [status, JSON.parse(stdout)];
  };
  expect(await outcome("roster")).toMatchObject([
    0,
    { schema: "wakeline.roster/v1", notAuthority: true, head: { seq: 1 }, data: { total: 0 } },
  ]);
  const failure = (code) => ({ schema: "wakeline.error/v1", error: { code } });
  expect(await outcome("peer", "show", "nobody")).toMatchObject([1, failure("not_found")]);
  expect(await outcome("roster", "--token", "")).toMatchObject([1, failure("denied")]);
  expect(await outcome("wake", "heron", "--ttl", "soon")).toMatchObject([2, failure("invalid")]);
  expect(await home.run(["dance"])).toMatchObject({ status: 2, stdout: "" });
});

test("the home is --home, else WAKELINE_HOME, else the data folder", async ({ home }) => {
  const where = async (args, env) => (await home.ok(["status", ...args], { env })).home;
  const named = join(home.root, "a home/with ü");
  expect(await where(["--home", named], {})).toBe(named);
  expect(existsSync(home.path)).toBe(false);
  expect(await where([], {})).toBe(home.path);
  expect(await where([], { WAKELINE_HOME: "" })).toBe(join(home.env.HOME, ".local/share/wakeline"));
  expect(await where([], { WAKELINE_HOME: "~/team" })).toBe(join(home.env.HOME, "team"));
});

test("a blank variable counts as unset", async ({ home }) => {
  const names = ["USER", "WAKELINE_TOKEN", "WAKELINE_PEER", "WAKELINE_LOG", "XDG_DATA_HOME"];
  for (const blank of ["", " "]) {
    const env = { ...Object.fromEntries(names.map((name) => [name, blank])), LOGNAME: "ada" };
    const added = await home.run(["peer", "add", `heron${blank.length}`], { env });
    expect(added).toMatchObject({ status: 0, stderr: "" });
  }
  expect((await home.ok(["operator", "list"])).operators).toMatchObject([{ name: "ada" }]);
  const misspelt = await home.run(["status"], { env: { WAKELINE_LOG: "verbose" } });
  expect(misspelt.stderr).toContain('WAKELINE_LOG is "verbose"');
});

test("escapes and bidirectional controls stay harmless in a terminal", async ({ home }) => {
  const [name, hostile] = ["her\u202eon", `a${ESCAPE}]0;owned\x07${ESCAPE}[2J\u009b2J\u202eb\rc`];
  const peer = await awake(home, name);
  const { seq } = await home.ok(["record", hostile], peer);
  await home.ok(["claim", "add", hostile, "--ttl", "1h", "--next", hostile], peer);
  const commands = [
    ...[["roster"], ["log"], ["event", `${seq}`], ["claim", "list"], ["search", "owned"]],
    ...[["peer", "show"], ["self"], ["deeds"], ["drift"], ["wake"]].map((words) => [
      ...words,
      name,
    ]),
    ...[["log", "--json"], ["import", "git", hostile], [hostile]],
  ];
  for (const command of commands) {
    const { stdout, stderr } = await home.run(command, { env: { CLICOLOR_FORCE: "1" } });
    const uncoloured = (stdout + stderr).replaceAll(new RegExp(`${ESCAPE}\\[[0-9;]*m`, "g"), "");
    expect(uncoloured.replaceAll("\n", ""), command[0]).toMatch(/^[^\p{Cc}\u202e]+$/u);
  }
  expect((await home.ok(["event", `${seq}`])).body.text).toBe(hostile);
});

test("a table has relative times, and no colour in a pipe", async ({ home }) => {
  const at = new Date(Date.now() - 3 * 86_400_000).toISOString();
  await importDeeds(home, [{ peer: "heron", at, text: "Tune it", engine: "gpt-5.2" }]);
  expect((await home.run(["roster"])).stdout).toMatchInlineSnapshot(`
    "NAME   HANDLE  STATE        MODEL    WORK  ACTIVE  CLAIMS
    heron  heron   not running  gpt-5.2  1     3d ago  -
    "
  `);
});

test("a time can be typed as a table shows it", async ({ home }) => {
  const asOf = async (time) => (await home.receipt(["roster", "--as-of", time])).asOf;
  expect(await asOf("2026-02-03")).toBe("2026-02-03T00:00:00Z");
  expect(await asOf("2026-02-03T14:00:00+02:00")).toBe("2026-02-03T12:00:00Z");
  const days = (Date.now() - Date.parse(await asOf("3d ago"))) / 86_400_000;
  expect(days).toBeCloseTo(3, 1);
  for (const unclear of ["2026-02-03T14:00", "03/02/2026"]) {
    expect((await home.run(["roster", "--as-of", unclear])).status).toBe(2);
  }
});

test("a slip is named, with what would work", async ({ home }) => {
  const said = async (args, env = {}) => (await home.run(args, { env })).stderr;
  const repository = home.repository();
  repository.commit();
  expect(await said(["log", "--kind", "deed"])).toContain("deed.committed");
  expect(await said(["status", "--home", home.file("notes", "")])).toContain("not a directory");
  const env = { TMPDIR: join(home.root, "gone") };
  expect(await said(["import", "git", repository.path], env)).toContain(env.TMPDIR);
  expect(await home.ok(["peer", "list"])).toEqual(await home.ok(["roster"]));
});

test("a closed pipe is silent", async ({ home }) => {
  await importDeeds(home, manyDeeds("heron", 10));
  for (const command of [["log"], ["log", "--json"], ["completions", "bash"], ["--help"]]) {
    const child = home.spawn(command);
    child.stdout!.destroy();
    expect(await Promise.all([text(child.stderr!), once(child, "exit")])).toEqual(["", [0, null]]);
  }
});

test("the completions are a script that knows the commands", async ({ home }) => {
  const { stdout } = await home.run(["completions", "bash"]);
  const ask = 'COMP_WORDS=(wakeline ros) COMP_CWORD=1; _wakeline wakeline ros; echo "$COMPREPLY"';
  expect(execFileSync("bash", { input: `${stdout}\n${ask}` }).toString()).toBe("roster\n");
});

test("a config as people save it is read, and what is wrong in it is named", async ({ home }) => {
  home.file("home/config.toml", '\ufeff# Mine\r\n\r\noperator = "Ada"\r\nopreator = "x"');
  expect(await home.ok(["config", "show"])).toMatchObject({
    operator: "Ada",
    unknownKeys: ["opreator"],
  });
  expect((await home.run(["roster"])).stderr).toContain("opreator");
  await home.ok(["config", "set", "operator", "Bo"]);
  expect(readFileSync(join(home.path, "config.toml"), "utf8")).toMatch(/# Mine[^]*"Bo"/);
  expect((await home.refused(["config", "set", "colour", "red"])).message).toContain("colour");
  home.file("home/config.toml", '\noperator = "Ada');
  expect((await home.refused(["roster"])).message).toContain("config.toml, line 2");
});

test("a config's line ends stay in the file, and out of its values", async ({ home }) => {
  const text = '# Mine\r\n[checks.a]\r\ncommand = """\r\nmake\r\nmake test"""\r\n';
  const file = home.file("home/config.toml", text);
  const { values } = await home.ok(["config", "set", "checks.b.command", "make"]);
  expect(values.checks).toEqual({ a: { command: "make\nmake test" }, b: { command: "make" } });
  expect(readFileSync(file, "utf8")).toBe(`${text}\r\n[checks.b]\r\ncommand = "make"\r\n`);
});

test("config set mends faulty values one at a time, and adds none", async ({ home }) => {
  const faulty = 'operator = 7 # me\n[checks.a]\ncommand = ""\n[checks.b]\ncommand = 1\n';
  const file = home.file("home/config.toml", faulty);
  expect((await home.refused(["roster"])).hint).toContain("config set");
  expect((await home.refused(["config", "set", "operator", "8"])).code).toBe("invalid");
  expect(readFileSync(file, "utf8")).toBe(faulty);

  const first = await home.run(["config", "set", "operator", "Ada"]);
  expect(first).toMatchObject({ status: 0, stderr: expect.stringContaining("checks: b.command") });
  const misspelt = ["config", "set", "checks.a", '{"command": "make", "timout": "1m"}'];
  expect((await home.refused(misspelt)).message).toContain('"checks.a.timout" is not known');
  await home.ok(["config", "set", "checks.b.command", "make"]);
  await home.ok(["config", "set", "checks.a", "null"]);
  expect(readFileSync(file, "utf8")).toBe('operator = "Ada" # me\n[checks.b]\ncommand = "make"\n');
  await home.ok(["roster"]);
  await home.refused(["config", "set", "checks.b.command", "null"]);
});

test("a diagnostic cannot reorder the terminal's text", async ({ home }) => {
  home.file("home/config.toml", '[checks]\n"q\\u202e" = { command = 1 }\n');
  const { stderr } = await home.run(["config", "set", "operator", "Ada"]);
  expect(stderr).toContain("q\\u{202e}");
});

test("a file that is written never replaces a pipe, a link or the trail", async ({ home }) => {
  await home.ok(["status"]);
  const [pipe, link, intoHome, dangling] = ["a", "b", "c", "d"].map((name) =>
    join(home.root, name),
  );
  symlinkSync("nowhere", dangling);
  execFileSync("mkfifo", [pipe]);
  symlinkSync(home.file("kept/copy", ""), link);
  symlinkSync(join(home.path, "trail.sqlite"), intoHome);
  for (const command of [["backup"], ["export"], ["profile", "export"]]) {
    for (const place of [pipe, intoHome, dangling]) {
      expect((await home.refused([...command, place, "--force"])).code).toBe("invalid");
    }
    const copy = home.file("kept/copy", "");
    await home.ok([...command, link]);
    expect(readFileSync(copy)).not.toHaveLength(0);
  }
});

test("no schema gives a peer a role, a type or a trait", async ({ home }) => {
  const folder = join(home.root, "schemas");
  await home.run(["schemas", folder]);
  const fields = new Set<string>();
  for (const file of readdirSync(folder)) {
    JSON.parse(readFileSync(join(folder, file), "utf8"), (key, value) => {
      if (key === "properties") Object.keys(value).forEach((field) => fields.add(field));
      return value;
    });
  }
  expect(fields).toContain("handles");
  const prescribing = /^roles?$|[a-z]Roles?$|personaType|archetype|personality|trait|^rank/i;
  expect([...fields].filter((field) => prescribing.test(field))).toEqual([]);
  const card = JSON.parse(readFileSync(join(folder, "peer.show.receipt.json"), "utf8")).$defs.Card;
  expect(Object.keys(card.properties).filter((field) => /score|type/i.test(field))).toEqual([]);
});

test("the sample team is a sound home of its own", async ({ home }) => {
  await home.ok(["sample"]);
  const sample = ["--home", (await home.ok(["sample"])).home];
  const { peers } = await home.ok(["roster", ...sample]);
  expect(new Set(peers.map((card) => card.state))).toEqual(new Set(["awake", "lapsed", "dormant"]));
  const { items } = await home.ok(["attention", ...sample]);
  const kinds = "permission question error lapsed silent refuted overlap ready stale loss";
  expect([...new Set(items.map((item) => item.kind))]).toEqual(kinds.split(" "));
  const { rows, ...folded } = await home.ok(["overview", ...sample]);
  expect(folded).toEqual({ running: 9, fromHistory: 2, others: 1 });
  expect(rows.map(({ run }) => run.commits)).toEqual([3, 1, 2, 2, 3, 1, 2, 1, 0, 1]);
  const { claims } = peers.find((card) => card.name === "Heron");
  expect(claims.map((claim) => claim.text)).toContain("retries merges cleanly into main");
  await home.ok(["verify", ...sample]);
  expect((await home.ok(["roster"])).total).toBe(0);
});

test("the config is shown without its keys, and doctor reports a broken one", async ({ home }) => {
  home.file(
    "home/config.toml",
    '[[endpoints]]\nurl = "http://127.0.0.1:9/v1"\nkey = "opensesame"\n',
  );
  expect((await home.ok(["config", "show"])).values.endpoints).toMatchObject([{ key: "[masked]" }]);
  home.file("home/config.toml", "[directions");
  const { stdout } = await home.run(["doctor", "--json"]);
  expect(JSON.stringify(JSON.parse(stdout).data)).toContain("config.toml");
});
