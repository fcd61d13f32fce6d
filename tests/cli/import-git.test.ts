import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { expect, test, until } from "../support/index.ts";

const HERON = "heron <ada@example.com>";
const opus = (version) => `Co-Authored-By: Claude Opus ${version} <noreply@anthropic.com>`;

async function deedsByName(home) {
  const { peers } = await home.ok(["roster", "--all"]);
  return peers.map((card) => `${card.name}: ${card.deeds}`).sort();
}

const engines = async (home, peer) =>
  (await home.ok(["era", "list", peer])).eras.map((era) => era.engine);

test("each signature is a peer, and neither half of one merges two", async ({ home }) => {
  const repository = home.repository();
  repository.commit({ author: HERON });
  repository.commit({ author: "heron <ADA@Example.com>" });
  repository.commit({ author: "heron <bo@example.com>" });
  repository.commit({ author: "quill <ada@example.com>" });
  repository.commit({ author: "devin-ai-integration[bot] <bot@example.com>" });
  expect(await home.ok(["import", "git", repository.path])).toMatchObject({ commits: 5, deeds: 5 });
  expect(await deedsByName(home)).toEqual([
    "devin-ai-integration[bot]: 1",
    "heron: 1",
    "heron: 2",
    "quill: 1",
  ]);
});

test("a date in the future is pointed out", async ({ home }) => {
  const repository = home.repository();
  const inHours = (hours) => ({ at: new Date(Date.now() + hours * 3_600_000).toISOString() });
  repository.commit(inHours(14));
  repository.commit(inHours(30));
  expect(await home.ok(["import", "git", repository.path])).toMatchObject({ deeds: 2, future: 1 });
  repository.commit(inHours(60));
  const { stdout } = await home.run(["import", "git", repository.path]);
  expect(stdout).toContain("Check the dates of 1 item");
});

test("the mailmap covers authors and co-authors, and merges are no deeds", async ({ home }) => {
  const repository = home.repository();
  repository.commit({ files: { ".mailmap": "Bo <bo@example.com> <old@example.com>\n" } });
  repository.branch("side");
  repository.commit({ author: "B (aider) <old@example.com>", files: { a: "1" } });
  repository.switch("main");
  const trailers = ["Co-authored-by: B <old@example.com>", "Co-authored-by: Ada <ADA@example.com>"];
  repository.commit({ trailers: [...trailers, "Executed-By: crew/max"], files: { b: "1" } });
  repository.git("merge", "--quiet", "--no-edit", "side");
  expect(await home.ok(["import", "git", repository.path])).toMatchObject({ commits: 3, deeds: 5 });
  expect(await deedsByName(home)).toEqual(["Ada: 2", "Bo: 2", "crew/max: 1"]);
  expect(await engines(home, "Bo")).toEqual(["aider"]);
  const bodies = home.sql("SELECT body FROM events WHERE kind = 'deed.committed'");
  expect(JSON.stringify(bodies)).not.toMatch(/example\.com|crew/);
});

test("engine marks make eras of one peer, wherever they stand in the message", async ({ home }) => {
  const repository = home.repository();
  const commit = (at, ...trailers) => repository.commit({ author: HERON, at, trailers });
  commit("2026-01-05T10:00:00Z", opus("4.5"), "Co-authored-by: Bo <bo@example.com>");
  commit("2026-01-20T10:00:00Z", "Co-Authored-By: Claude <noreply@anthropic.com>");
  commit("2026-02-06T10:00:00Z", `  ${opus("4.6 (1M context)").toLowerCase()}`, "", "* Squashed");
  commit("2026-02-20T10:00:00Z", opus("4.6"));
  await home.ok(["import", "git", repository.path]);
  expect(await deedsByName(home)).toEqual(["Bo: 1", "heron: 4"]);
  expect((await home.ok(["era", "list", "heron"])).eras).toMatchObject([
    { engine: "Claude Opus 4.5", family: "claude", until: "2026-02-06T10:00:00Z" },
    { engine: "Claude Opus 4.6", since: "2026-02-06T10:00:00Z", until: null, basis: "observed" },
  ]);
  expect(await engines(home, "Bo")).toEqual([]);
});

test("models that alternate within a day stay readable", async ({ home }) => {
  const repository = home.repository();
  for (const [hour, version] of ["4.5", "4.6", "4.5", "4.6", "4.5", "4.6", "4.5"].entries()) {
    repository.commit({
      author: HERON,
      at: `2026-02-05T1${hour}:00:00Z`,
      trailers: [opus(version)],
    });
  }
  repository.commit({ author: HERON, at: "2026-02-09T10:00:00Z", trailers: [opus("4.6")] });
  await home.ok(["import", "git", repository.path]);
  expect(await engines(home, "heron")).toEqual(["Claude Opus 4.5", "Claude Opus 4.6"]);
});

test("the config extends the marks", async ({ home }) => {
  home.file("home/config.toml", '[[marks]]\ntool = "Loom"\naddresses = ["*@loom.example"]\n');
  const repository = home.repository();
  repository.commit({ trailers: ["Co-authored-by: Loom 3 <bot@loom.example>"] });
  await home.ok(["import", "git", repository.path]);
  expect(await deedsByName(home)).toEqual(["Ada: 1"]);
  expect(await engines(home, "Ada")).toEqual(["Loom 3"]);
});

test("a lasting address is one peer through its renames", async ({ home }) => {
  const repository = home.repository();
  const address = "<agent-0b7e5c1a-3f2d-4e8b-9a6c-5d4f3e2a1b0c@example.com>";
  for (const [day, name] of ["Pip", "Pip", "Wren", "Pip", "Lark"].entries()) {
    repository.commit({ author: `${name} ${address}`, at: `2026-03-0${day + 1}T10:00:00Z` });
  }
  await home.ok(["import", "git", repository.path]);
  expect(await deedsByName(home)).toEqual(["Lark: 5"]);
  expect((await home.ok(["name", "history", "Wren"])).entries).toMatchObject([
    { act: "observed", name: "Wren", at: "2026-03-03T10:00:00Z" },
    { act: "observed", name: "Pip" },
    { act: "observed", name: "Lark" },
  ]);
  expect((await home.run(["name", "history", "Lark"])).stdout).toContain("no recorded acceptance");
});

test("a commit counts once across shallow and bare clones and work trees", async ({ home }) => {
  const repository = home.repository();
  for (let count = 0; count < 3; count++) repository.commit();
  const commits = async ({ path }) => (await home.ok(["import", "git", path])).commits;
  expect(await commits(repository.clone("shallow", "--depth=1"))).toBe(1);
  expect(await commits(repository.clone("bare.git", "--bare"))).toBe(2);
  expect(await commits(repository)).toBe(0);
  const tree = repository.worktree("feature");
  tree.commit();
  expect(await commits({ path: `${tree.path}/src` })).toBe(1);
  const { head } = await home.receipt(["status"]);
  expect((await home.receipt(["import", "git", tree.path])).head).toEqual(head);
  expect(await deedsByName(home)).toEqual(["Ada: 4"]);
  expect((await home.ok(["repository", "list"])).repositories).toHaveLength(1);
});

test("an empty repository imports nothing, and a plain folder is refused", async ({ home }) => {
  expect(await home.ok(["import", "git", home.repository().path])).toMatchObject({ commits: 0 });
  const error = await home.refused(["import", "git", home.folder("plain")]);
  expect(error).toMatchObject({ code: "not_found", message: expect.stringContaining("plain") });
});

/** Writes history that `git commit` would refuse, or would take too long over. */
function fastImport(repository, commits: { name: string; message: string }[]) {
  const input = commits.map(({ name, message }, index) => {
    const signature = `${name} <a@example.com> ${1_760_000_000 + index} +0000`;
    return `commit refs/heads/main\ncommitter ${signature}\ndata ${message.length}\n${message}\n`;
  });
  const options = { cwd: repository.path, input: Buffer.from(input.join(""), "latin1") };
  execFileSync("git", ["fast-import", "--quiet"], options);
}

test("odd names and messages do not stop an import", async ({ home }) => {
  const repository = home.repository();
  fastImport(repository, [
    { name: "", message: "" },
    { name: "Ren\xe9\x1b[2J", message: "caf\xe9" },
    { name: "x".repeat(5000), message: "y".repeat(2_000_000) },
  ]);
  expect(await home.ok(["import", "git", repository.path])).toMatchObject({ commits: 3, deeds: 3 });
  expect((await home.ok(["roster"])).total).toBe(3);
});

test("a killed import goes on where it stopped, even in two processes", async ({ home }) => {
  const repository = home.repository();
  fastImport(repository, Array(4000).fill({ name: "heron", message: "Step" }));
  const stored = () =>
    home.sql("SELECT count(*) AS n FROM events WHERE kind = 'deed.committed'")[0].n;
  await home.ok(["status"]);
  const first = home.spawn(["import", "git", repository.path]);
  const exited = once(first, "exit");
  await until("the first deeds", () => stored() > 0);
  first.kill("SIGKILL");
  await exited;
  const kept = stored();
  const again = () => home.ok(["import", "git", repository.path]);
  const [one, other] = await Promise.all([again(), again()]);
  expect(kept + one.commits + other.commits).toBe(4000);
  expect(await deedsByName(home)).toEqual(["heron: 4000"]);
  await home.ok(["verify"]);
});
