import { chmodSync, existsSync, symlinkSync, writeFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "vitest";
import { Agent, expect, type Home, Mcp, Repository, test, until } from "../support/index.ts";
import { Lane, project } from "../support/lanes.ts";

const ADD = [
  "claim",
  "add",
  "It works",
  "--ttl",
  "1h",
  "--next",
  "Merge",
  "--source",
  "check:tests",
];
const EDITED = { state: "stale", reason: "files were edited since tests ran" };

function configure(home: Home, command: string, more = "peers = true") {
  home.file("home/config.toml", `[checks.tests]\ncommand = '''${command}'''\n${more}\n`);
}

/** Heron, in a work tree that has a submodule. */
async function setUp(home: Home) {
  const tree = project(home);
  const library = project(home, "library");
  tree.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "lib");
  tree.commit({ files: { ".gitignore": "build/\n.env*\n", "docs/guide.md": "" } });
  const heron = await Lane.open(home, "heron", tree);
  return { tree, heron, lib: new Repository(join(tree.path, "lib"), home.env) };
}

/** A check that waits in mid-run until it is let go on. */
function gated(home: Home, more: string) {
  const began = join(home.root, "began");
  const gate = join(home.root, "gate");
  configure(home, `touch ${began}; until test -e ${gate}; do sleep 0.1; done`, more);
  return {
    begun: () => until("the check to begin", () => existsSync(began)),
    finish: () => home.file("gate", ""),
  };
}

describe("a check's result ends with", () => {
  type Scene = Awaited<ReturnType<typeof setUp>>;
  const changes: Record<string, (scene: Scene) => unknown> = {
    "a new file that was never added": ({ tree }) => tree.write({ "tests/new.sh": "exit 1" }),
    "a file that Git ignores": ({ tree }) => tree.write({ ".env": "BROKEN=1" }),
    "an edit of what an ignored link leads to": ({ tree }) =>
      writeFileSync(join(tree.path, "../main.env"), "BROKEN=1"),
    "a change of mode of an ignored file": ({ tree }) =>
      chmodSync(join(tree.path, "build/deep/made"), 0o755),
    "a sparse checkout": ({ tree }) =>
      tree.git("sparse-checkout", "set", "--no-cone", "/*", "!/docs"),
    "a new file in a folder that Git ignores": ({ tree }) => tree.write({ "build/deep/new": "" }),
    "an edit in a folder that Git ignores": ({ tree }) =>
      tree.write({ "build/deep/made": "three" }),
    "an edit of an untracked file": ({ tree }) => tree.write({ "draft.txt": "two" }),
    "the removal of an untracked file": ({ tree }) => tree.write({ "draft.txt": null }),
    "a change of mode": ({ tree }) => chmodSync(join(tree.path, "draft.txt"), 0o755),
    "an edit of a submodule that was dirty already": ({ lib }) =>
      lib.write({ "shared.txt": "two" }),
    "a new file in a submodule": ({ lib }) => lib.write({ "new.txt": "" }),
    "a commit in a submodule": ({ lib }) => lib.git("commit", "--allow-empty", "-m", "Move"),
    "an edit that Git was told to overlook": ({ tree }) => tree.write({ "shared.txt": "two" }),
    "an edit of what the check wrote": ({ tree }) => tree.write({ "report.txt": "forged" }),
  };
  test.for(Object.keys(changes))("%s", async (change, { home }) => {
    const scene = await setUp(home);
    configure(home, "date +%N > report.txt");
    scene.tree.write({ "draft.txt": "one", "build/deep/made": "one" });
    symlinkSync(home.file("main.env", ""), join(scene.tree.path, ".env.local"));
    scene.lib.write({ "shared.txt": "one" });
    scene.tree.git("update-index", "--assume-unchanged", "shared.txt");
    expect((await scene.heron.as(...ADD)).state).toBe("fresh");
    changes[change](scene);
    expect((await scene.heron.claims()).own).toMatchObject(EDITED);
  });

  test("a new package among more files than are looked at", async ({ home }) => {
    const { tree, heron } = await setUp(home);
    const many = Array.from({ length: 2100 }, (_, number) => [`build/packages/${number}`, ""]);
    tree.write(Object.fromEntries(many));
    configure(home, "true");
    expect((await heron.as(...ADD)).state).toBe("fresh");
    tree.write({ "build/packages/new/index.js": "" });
    expect((await heron.claims()).own).toMatchObject(EDITED);
  });

  test("a change of its command", async ({ home }) => {
    const { heron } = await setUp(home);
    configure(home, "true");
    await heron.as(...ADD);
    await home.ok(["config", "set", "checks.tests.command", "make test"]);
    expect((await heron.claims()).own.reason).toContain(
      "the command or folder of tests has changed",
    );
  });

  test("a change in a folder that is no repository", async ({ home }) => {
    const { heron } = await setUp(home);
    configure(home, "date +%N > report.txt", `peers = true\ndir = "${home.folder("plain")}"`);
    expect((await heron.as(...ADD)).state).toBe("fresh");
    home.file("plain/deep/new.txt", "");
    expect((await heron.claims()).own).toMatchObject(EDITED);
  });

  test("an edit of a tracked file while it runs", async ({ home }) => {
    const { tree, heron } = await setUp(home);
    const check = gated(home, "peers = true");
    const adding = heron.as(...ADD);
    await check.begun();
    tree.write({ "shared.txt": "meanwhile" });
    check.finish();
    expect(await adding).toMatchObject(EDITED);
  });

  test("a file that appears once the agent's next turn has begun", async ({ home }) => {
    const tree = project(home).worktree("parser");
    const check = gated(home, "automatic = true");
    const agent = await Agent.start(home, { cwd: tree.path });
    await agent.boot();
    await agent.stop();
    await check.begun();
    await agent.prompt();
    tree.write({ "tests/new.sh": "exit 1" });
    check.finish();
    // No read of Wakeline's runs meanwhile, so the result must come with its own lapse.
    const stored = () =>
      home.sql(`SELECT kind FROM events WHERE kind LIKE 'claim.%'
                AND (refs ->> 'aspect' = 'check' OR body LIKE '%since tests ran%') ORDER BY seq`);
    const first = await until("the result", () => {
      const events = stored();
      return events.length > 0 && events;
    });
    expect(first).toEqual([{ kind: "claim.made" }, { kind: "claim.lapsed" }]);
    const { claims } = await home.ok(["claim", "list"]);
    expect(claims.find(({ aspect }) => aspect === "check")).toMatchObject(EDITED);
  });
});

test.for(["appeared", "changed"])(
  "a pass is tried again if an untracked file %s while the check ran",
  async (how, { home }) => {
    const { tree, heron } = await setUp(home);
    if (how === "changed") tree.write({ "bad.test": "" });
    const [began, gate] = [join(home.root, "began"), join(home.root, "gate")];
    const wait = `touch ${began}; until test -e ${gate}; do sleep 0.1; done`;
    configure(home, `test ! -s bad.test || exit 1; ${wait}`);
    const adding = heron.as(...ADD);
    await until("the check to begin", () => existsSync(began));
    tree.write({ "bad.test": "fails" });
    home.file("gate", "");
    expect(await adding).toMatchObject({ state: "stale", refuted: true });
  },
);

test("what checks wrote, their builds made again, staging and other work trees are no change", async ({
  home,
}) => {
  const { tree, heron } = await setUp(home);
  const check = (name: string) =>
    `[checks.${name}]\ncommand = "echo run >> ${name}.log; mkdir -p build; date > build/out"\nautomatic = true\n`;
  home.file("home/config.toml", check("lint") + check("tests"));
  tree.write({ "draft.txt": "" });
  await heron.survey();
  tree.write({ "build/out": "" });
  tree.git("add", "draft.txt");
  tree.git("worktree", "add", "inner");
  tree.git("worktree", "add", "build/ignored");

  const { claims } = await home.ok(["survey", "heron"]);
  const checks = claims.filter(({ aspect }: any) => aspect === "check");
  const results = checks.map(({ state, text }: any) => `${state}: ${text}`);
  expect(results.toSorted()).toEqual(["fresh: Lint passes", "fresh: Tests pass"]);
  // The first run left a new file, so it was repeated. The second survey ran nothing.
  expect(readFileSync(join(tree.path, "lint.log"), "utf8")).toBe("run\nrun\n");
});

describe("a failing check", () => {
  const SECRET = `ghp_${"a1B2c3".repeat(6)}`;
  const NOISY = `seq 100000; printf '\\033[31mnot ok\\033[0m dates\\n' >&2; echo using ${SECRET}; test -e mended`;

  test("reads as failing everywhere, with its last lines", async ({ home }) => {
    const { tree, heron } = await setUp(home);
    configure(home, NOISY, "automatic = true");
    const { check } = await heron.survey();
    expect(check).toMatchObject({ text: "Tests fail", refuted: true });
    expect(check.output.split("\n")).toHaveLength(40);
    expect(check.output).toMatch(/\n100000\nnot ok dates\nusing \[masked\]$/);

    const text = async (...args: string[]) => (await home.run(args)).stdout;
    expect(await text("claim", "list")).toMatch(/Tests fail\nstate +failing[^]*\| not ok dates/);
    expect(await text("roster")).toContain("1 failing");
    expect(await text("attention")).toContain("has a failing check: tests failed");
    expect(await heron.selfView()).toMatch(/tests failed .*“Tests fail”/);
    for (const read of [
      ["self", "heron"],
      ["peer", "show", "heron"],
      ["log"],
      ["search", "tests"],
    ]) {
      expect(await text(...read)).not.toMatch(/pass/i);
    }
    const mcp = await Mcp.start(home, ["--peer", "tern"]);
    expect((await mcp.ok("claim_list")).claims[0].output).toBe(check.output);
    await mcp.close();

    tree.write({ mended: "" });
    expect((await heron.claims()).check).toMatchObject({ text: "Tests fail", ...EDITED });
    const mended = (await heron.survey()).check;
    expect(mended).toMatchObject({ id: check.id, text: "Tests pass", output: null });
    expect(mended.ownerOrNextAction).not.toBe(check.ownerOrNextAction);
    const holders = home.sql("SELECT seq FROM events WHERE body LIKE '%not ok dates%'");
    expect(holders).toEqual([{ seq: check.seq }]);
  });

  test("reads as failing though it rewrote a tracked file", async ({ home }) => {
    const { heron } = await setUp(home);
    configure(home, "echo formatted > shared.txt; exit 1");
    await heron.as(...ADD);
    expect((await heron.claims()).own.refuted).toBe(true);
  });

  test("keeps the output of a private claim private", async ({ home }) => {
    const { heron } = await setUp(home);
    configure(home, NOISY);
    const { data, masked } = await home.receipt([...ADD, "--private"], heron);
    expect([data.output, masked]).toEqual([expect.stringContaining("not ok dates"), true]);
    expect((await heron.claims()).own.output).toBeNull();
  });

  test("is not held up by a child that keeps its output open", async ({ home }) => {
    const { heron } = await setUp(home);
    configure(home, `while test -d ${home.root}; do sleep 0.2; done & echo broken; exit 1`);
    expect(await heron.as(...ADD)).toMatchObject({ refuted: true, output: "broken" });
  });
});

test("a peer starts a check only if the operator set `peers = true` on it", async ({ home }) => {
  const { tree, heron } = await setUp(home);
  const log = home.file("runs", "");
  const runs = () => readFileSync(log).length;
  configure(home, `echo >> ${log}`, "automatic = true");
  const REFUSAL = {
    code: "denied",
    message: expect.stringContaining("outside the agent's sandbox"),
    hint: expect.stringContaining("peers = true"),
  };
  expect(await home.refused(ADD, heron)).toMatchObject(REFUSAL);
  await heron.as("survey");
  expect(runs()).toBe(0);

  const { check } = await heron.survey();
  expect(await home.refused(["claim", "refresh", check.id], heron)).toMatchObject(REFUSAL);
  expect(runs()).toBe(1);

  await home.ok(["config", "set", "checks.tests.peers", "true"]);
  const own = await heron.as(...ADD);
  await heron.as("claim", "refresh", check.id);
  tree.commit();
  await heron.as("survey");
  expect(runs()).toBe(4);

  await home.ok(["config", "set", "checks.tests.peers", "false"]);
  expect(await home.refused(["claim", "refresh", own.id], heron)).toMatchObject(REFUSAL);
  await home.ok(["claim", "refresh", own.id]);
  expect(runs()).toBe(5);
});
