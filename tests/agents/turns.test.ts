import { existsSync } from "node:fs";
import { join } from "node:path";
import { Agent, expect, type Home, Mcp, test, until } from "../support/index.ts";
import { lines, project } from "../support/lanes.ts";
import { draftPack } from "../support/packs.ts";
import { slowGit } from "../support/slow-git.ts";

const card = (home: Home) => home.ok(["peer", "show", "parser"]);
/** From outside, because any read would itself look at the work trees. */
const count = (home: Home, kind: string) =>
  home.sql(`SELECT count(*) AS n FROM events WHERE kind = '${kind}'`)[0].n;

/** Boots, and waits for the survey of the start, which would otherwise see work half done. */
async function boot(home: Home, agent: Agent) {
  await agent.boot();
  const read = "SELECT 1 FROM stays JOIN leases USING (wake) WHERE followed NOT NULL";
  await until("the first survey", () => home.sql(read).length);
}

test("the end of a turn credits commits and makes claims, with no call and no read", async ({
  home,
}) => {
  const tree = project(home).worktree("parser");
  const agent = await Agent.start(home, { cwd: tree.path });
  await boot(home, agent);
  tree.commit({ message: "Parse headers" });
  tree.write({ "notes.txt": "" });
  await agent.stop();
  await expect.poll(() => count(home, "claim.made")).toBe(3);

  const { claims, deeds } = await card(home);
  expect(claims.map(({ state, text }) => `${state}: ${text}`).toSorted()).toEqual([
    "fresh: 1 uncommitted file",
    "fresh: parser is 1 commit ahead of main",
    "fresh: parser merges cleanly into main",
  ]);
  expect(deeds).toBe(1);

  await agent.end();
  await expect.poll(() => count(home, "worktree.left")).toBe(1);
  expect([count(home, "claim.made"), count(home, "claim.observed")]).toEqual([3, 0]);
});

test("a check runs when a turn ends, and its hook does not wait for it", async ({ home }) => {
  const [began, gate] = [join(home.root, "began"), join(home.root, "gate")];
  const command = `touch ${began}; until test -e ${gate}; do sleep 0.1; done`;
  home.file("home/config.toml", `[checks.tests]\ncommand = "${command}"\nautomatic = true\n`);
  const tree = project(home).worktree("parser");
  const agent = await Agent.start(home, { cwd: tree.path });
  await agent.boot();
  await agent.stop();
  await until("the check to begin", () => existsSync(began));
  await agent.prompt();

  home.file("gate", "");
  await expect
    .poll(async () => (await card(home)).claims)
    .toMatchObject([{ text: "Tests pass", state: "fresh" }]);
});

test("where Git is too slow for a start, the next hook says where the last run stopped", async ({
  home,
}) => {
  const tree = project(home).worktree("parser");
  const first = await Agent.start(home, { cwd: tree.path });
  await boot(home, first);
  tree.write({ "half-done.txt": "" });
  await first.stop();
  await expect.poll(() => count(home, "claim.made")).toBe(1);
  await first.crash();

  const { env, release } = slowGit(home);
  const second = await Agent.start(home, { cwd: tree.path, env });
  const view = await second.boot();
  expect(view).toContain("Called “parser”");
  expect(view).not.toContain("Where the last run stopped");

  release();
  expect(await until("the view again", () => second.prompt())).toContain("“half-done.txt”");
  expect(await second.prompt()).toBeUndefined();
});

test("a wake with hooks alone is scored by its commits, and not by what Wakeline found", async ({
  home,
}) => {
  const main = project(home);
  const tree = main.worktree("parser");
  const work = async (args: string[], line: string) => {
    const agent = await Agent.start(home, { cwd: tree.path, args });
    await boot(home, agent);
    const { wake } = await card(home);
    tree.commit({ files: { "shared.txt": lines({ 3: line }) } });
    await agent.end();
    await until(
      "the last survey",
      () =>
        home.sql(
          `SELECT 1 FROM events WHERE kind = 'worktree.left' AND refs ->> 'wake' = ${wake.seq}`,
        ).length,
    );
    return () => home.ok(["wake", "show", String(wake.seq)]);
  };

  const clean = await work([], "first");
  const before = await clean();
  expect(before).toMatchObject({
    pack: { id: "default_general_v1" },
    result: {
      score: 1,
      measurements: { evidence: null, standing: null, scope: { pieces: 1 } },
    },
  });

  // A conflict that the next wake never denied is no fault of its report.
  main.commit({ files: { "shared.txt": lines({ 3: "theirs" }) } });
  const conflicting = await work(["--identity", "precision_first_v1"], "second");
  expect(await conflicting()).toMatchObject({
    pack: { id: "precision_first_v1" },
    result: { flagged: false, measurements: { standing: null } },
  });
  expect((await clean()).result).toEqual(before.result);
});

test("an MCP server takes --identity, and a refused pack leaves a run its recall", async ({
  home,
}) => {
  const mcp = await Mcp.start(home, ["--peer", "parser", "--identity", "generosity_first_v1"]);
  expect((await card(home)).wake.pack.id).toBe("generosity_first_v1");
  await mcp.close();

  const args = ["--peer", "parser", "--identity", "audit_v1", ...draftPack(home)];
  const agent = await Agent.start(home, { cwd: home.root, args });
  expect(await agent.boot()).toMatch(
    /^Wakeline: this run is read-only.*audit_v1[^]*Called “parser”/,
  );
  expect((await (await agent.mcp()).refused("record", { text: "No" })).code).toBe("denied");
  expect((await card(home)).state).toBe("dormant");

  home.file("home/config.toml", `[packs]\ndefault = "mislaid_v1"\n`);
  const { findings } = (await agent.json(["doctor"])).data;
  expect(findings).toContainEqual(expect.objectContaining({ subject: "Pack", verdict: "problem" }));
});
