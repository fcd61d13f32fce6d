import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { countedGit } from "../support/counted-git.ts";
import { Agent, expect, type Home, test, until } from "../support/index.ts";
import { Lane, project } from "../support/lanes.ts";
import { slowGit } from "../support/slow-git.ts";

const statuses = (runs: string[]) => runs.filter((run) => run.includes(" status ")).length;

/** How many processes that a hook left its work to are running on this home. */
function followUps(home: Home) {
  let count = 0;
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      const args = readFileSync(`/proc/${pid}/cmdline`, "utf8");
      if (args.includes(home.path) && args.includes("follow-up")) count += 1;
    } catch {
      // It has ended meanwhile.
    }
  }
  return count;
}

test.for([
  { files: "of their own", fileOf: (name: string) => name },
  { files: "in common", fileOf: () => "shared.txt" },
])(
  "a survey runs Git as often among 12 work trees as among 2, with files $files",
  async ({ fileOf }, { home }) => {
    const main = project(home);
    const git = countedGit(home);
    const lanes: Lane[] = [];
    async function runsAmong(size: number) {
      while (lanes.length < size) {
        const name = `peer-${lanes.length}`;
        const lane = await Lane.open(home, name, main.worktree(name));
        lane.tree.commit({ files: { [fileOf(name)]: name } });
        await lane.survey();
        lanes.push(lane);
      }
      await home.ok(["survey", "peer-0"], git);
      const idle = git.take().length;
      lanes[0].tree.commit({ files: { [`more-${size}`]: "" } });
      await home.ok(["survey", "peer-0"], git);
      return { idle, afterCommit: git.take().length };
    }

    const few = await runsAmong(2);
    expect(few.idle).toBeGreaterThan(0);
    expect(await runsAmong(12)).toEqual(few);
  },
);

test("a turn that moved no branch reads no history, and keeps its claims", async ({ home }) => {
  const main = project(home);
  const other = await Lane.open(home, "tern", main.worktree("lexer"));
  other.tree.commit({ files: { "shared.txt": "theirs" } });
  await other.survey();
  const tree = main.worktree("parser");
  tree.commit({ files: { "shared.txt": "ours" } });
  const git = countedGit(home);
  const agent = await Agent.start(home, { cwd: tree.path, env: git.env });
  await agent.boot();
  async function turn(files: Record<string, string>) {
    await agent.prompt();
    tree.write(files);
    git.take();
    await agent.stop();
    await until("the survey to end", () => followUps(home) === 0);
    return git.take();
  }
  const texts = async () => {
    const { claims } = await home.ok(["claim", "list", "--peer", "parser"]);
    return claims.map(({ state, text }) => `${state}: ${text}`).toSorted();
  };
  await turn({});

  expect(await turn({ draft: "" })).toEqual([
    expect.stringContaining(" config "),
    expect.stringContaining(" status "),
    expect.stringContaining(" diff "),
  ]);
  expect(await texts()).toEqual([
    "fresh: 1 uncommitted file",
    expect.stringMatching(/^fresh: Overlaps with .* shared.txt, where the two branches conflict$/),
    "fresh: parser is 1 commit ahead of main",
    "fresh: parser merges cleanly into main",
  ]);

  main.commit({ files: { "shared.txt": "the base's" } });
  main.git("pack-refs", "--all");
  await turn({});
  expect(await texts()).toContain("stale: parser conflicts with main");
});

test.for(["HEAD", "main"])("many claims on the source %s run Git once", async (ref, { home }) => {
  const heron = await Lane.open(home, "heron", project(home));
  for (let number = 0; number < 50; number++) {
    const source = ["--source", `git:.#${ref}`];
    await heron.as("claim", "add", `${number}`, "--ttl", "1h", "--next", "Look", ...source);
  }
  const git = countedGit(home);
  const { claims } = await home.ok(["claim", "list"], git);
  expect(claims.filter(({ state }: any) => state === "fresh")).toHaveLength(50);
  expect(git.take()).toHaveLength(1);
});

test("surveys that wait merge into one, which sees the latest state", async ({ home }) => {
  const tree = project(home).worktree("parser");
  const slow = slowGit(home);
  const git = countedGit(home, slow.env.PATH);
  const agent = await Agent.start(home, { cwd: tree.path, env: git.env });
  await agent.boot();
  await slow.hanging();
  for (let turn = 1; turn <= 8; turn++) {
    await agent.prompt();
    tree.write({ [`draft-${turn}`]: "" });
    await agent.stop();
  }
  await until("one survey to run and one to wait", () => followUps(home) === 2);
  git.take();
  slow.release();
  await until("both to end", () => followUps(home) === 0);

  // The first had asked already, so this is the one reading for all eight turns.
  expect(statuses(git.take())).toBe(1);
  const { claims } = await home.ok(["claim", "list"]);
  expect(claims).toMatchObject([{ state: "fresh", text: "8 uncommitted files" }]);
});

test("turns that end during a long check leave one run of it waiting", async ({ home }) => {
  const log = join(home.root, "runs");
  const command = `echo >> ${log}; until test -e ${join(home.root, "gate")}; do sleep 0.1; done`;
  home.file("home/config.toml", `[checks.tests]\ncommand = "${command}"\nautomatic = true\n`);
  const tree = project(home).worktree("parser");
  const agent = await Agent.start(home, { cwd: tree.path });
  await agent.boot();
  await agent.stop();
  await until("the check to begin", () => existsSync(log));
  for (let turn = 1; turn <= 5; turn++) {
    await agent.prompt();
    tree.commit();
    await agent.stop();
  }
  await until("one check to run and one to wait", () => followUps(home) === 2);
  home.file("gate", "");
  await until("both to end", () => followUps(home) === 0);

  expect(readFileSync(log)).toHaveLength(2);
  const { claims } = await home.ok(["claim", "list"]);
  expect(claims).toContainEqual(expect.objectContaining({ text: "Tests pass", state: "fresh" }));
});
