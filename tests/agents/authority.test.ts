// An agent is its own peer, and never the operator or another peer, also in a sandbox or a container.
import { Agent, CLI, expect, type Home, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";
import { OWN_PROCESSES, SECRET, team, visit } from "../support/runs.ts";

const AS_HERON = ["--peer", "heron"];
const OPERATORS_COMMANDS = [
  ["config", "set", "checks.planted.command", "make"],
  ["peer", "erase", "shop", "--yes"],
];

/** The receipt of a command that the agent runs in a sandbox. */
async function sandboxed(agent: Agent, command: string[], options = {}) {
  const [program, ...args] = [...OWN_PROCESSES, CLI, "--json", ...command];
  return JSON.parse((await agent.exec(program, args, options)).stdout);
}

async function runInShop(home: Home, harness: "claude-code" | "codex" = "claude-code") {
  const shop = project(home, "shop");
  const agent = await Agent.start(home, { cwd: shop.path, harness });
  await agent.boot();
  return { shop, agent };
}

test("a sandboxed shell is its run's peer, and not the operator", async ({ home }) => {
  const { agent } = await runInShop(home);
  expect((await sandboxed(agent, ["record", "From the sandbox"])).error).toBeUndefined();
  for (const command of OPERATORS_COMMANDS) {
    for (const options of [{}, { cwd: "/" }]) {
      expect((await sandboxed(agent, command, options)).error.code).toBe("denied");
    }
  }
  expect((await home.ok(["roster"])).peers).toMatchObject([{ state: "awake", deeds: 1 }]);
  await home.ok(OPERATORS_COMMANDS[0]);
});

test("in a sandbox the session says which run it is, and a folder opens no private text", async ({
  home,
}) => {
  const { shop, agent } = await runInShop(home, "codex");
  await agent.json(["record", SECRET, "--kind", "note", "--private"]);
  const other = await Agent.start(home, { cwd: shop.worktree("parser").path, harness: "codex" });
  await other.boot();

  const named = { cwd: "/", env: { CODEX_THREAD_ID: agent.session } };
  expect((await sandboxed(agent, ["self"], named)).data.text).toContain(SECRET);
  const { text } = (await sandboxed(other, ["self", "shop"], { cwd: shop.path })).data;
  expect(text).toContain("private-study:redacted");
});

test.for(["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "GEMINI_CLI", "WAKELINE_SESSION"])(
  "a shell with %s and no known run only reads",
  async (name, { home }) => {
    const env = { [name]: "1" };
    await home.ok(["roster"], { env });
    expect((await home.refused(["peer", "add", "moss"], { env })).code).toBe("denied");
  },
);

test("a killed container frees its peer, for the operator and for the next one", async ({
  home,
}) => {
  const cwd = project(home, "shop").path;
  const start = () => Agent.start(home, { cwd, args: AS_HERON, under: OWN_PROCESSES });
  const first = await start();
  await first.boot();
  await home.ok(["peer", "add", "moss"]);
  const second = await start();
  expect(await second.boot()).toContain("this run is read-only");

  await first.crash();
  await expect.poll(() => second.prompt()).toMatch(/^A record[^]*Called “heron”/);
  await second.crash();
  await expect.poll(async () => (await team(home)).heron).toBe("lapsed");
});

test.for(["claude-code", "codex"] as const)(
  "%s: a run cannot name another peer from its shell",
  async (harness, { home }) => {
    await visit(home, home.root, { args: AS_HERON });
    const { agent } = await runInShop(home, harness);
    const ways = [{ args: AS_HERON }, { args: [], env: { WAKELINE_PEER: "heron" } }];
    for (const { args, env } of ways) {
      for (const claimed of ["claude-code", "codex"]) {
        for (const session_id of [agent.session, "made-up", undefined]) {
          const input = JSON.stringify({ hook_event_name: "SessionStart", session_id });
          const { stdout } = await agent.run(["hook", claimed, ...args], { input, env });
          expect(stdout, `${claimed} ${session_id}`).toContain("cannot wake another peer");
        }
      }
      const mcp = await agent.mcp({ args: ["mcp", ...args], env });
      expect((await mcp.refused("self_view")).code).toBe("denied");
    }
    expect(await team(home)).toEqual({ heron: "dormant", shop: "waiting" });
  },
);

test.for(["claude-code", "codex"] as const)(
  "%s: a run that has sent its own end cannot go on as another peer",
  async (harness, { home }) => {
    await visit(home, home.root, { args: AS_HERON });
    const { shop, agent } = await runInShop(home, harness);
    const parser = shop.worktree("parser").path;
    await visit(home, parser);
    await agent.end();

    const env = harness === "codex" ? { CODEX_THREAD_ID: agent.session } : {};
    const input = agent.payload("SessionStart", { session_id: "made-up", cwd: parser });
    const start = async (...args: string[]) =>
      (await agent.run(["hook", harness, ...args], { input, env })).stdout;
    expect(await start(...AS_HERON)).toContain("cannot wake another peer");
    expect(await start()).toContain("Called “parser-2”");
  },
);

test("--pid names the agent, but from inside a run no process outside it", async ({ home }) => {
  const heron = await Agent.start(home, { cwd: home.root });
  const asHeron = ["--pid", String(heron.pid), ...AS_HERON];
  const input = heron.payload("SessionStart");
  expect((await home.run(["hook", "claude-code", ...asHeron], { input })).stdout).toContain(
    "heron",
  );
  expect((await heron.json(["record", SECRET, "--kind", "note", "--private"])).data).toBeDefined();

  const { agent } = await runInShop(home);
  const { stdout } = await agent.run(["hook", "claude-code", ...asHeron], { input });
  expect(stdout).toContain("names a process outside it");
  const mcp = await agent.mcp({ args: ["mcp", ...asHeron] });
  expect((await mcp.refused("self_view")).code).toBe("denied");
});

test("another agent's shell cannot pass for Cursor's server", async ({ home }) => {
  const cursor = await Agent.start(home, { cwd: home.root, harness: "cursor", args: AS_HERON });
  await cursor.boot();
  const { agent } = await runInShop(home);
  const args = ["mcp", "--harness", "cursor", "--dir", home.root, ...AS_HERON];
  expect((await (await agent.mcp({ args })).refused("self_view")).code).toBe("denied");
});

test("an agent that an agent starts has its own card, and no peer of the operator's", async ({
  home,
}) => {
  const { shop, agent } = await runInShop(home);
  const parser = shop.worktree("parser");
  await visit(home, parser.path);
  const script = `
    const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: crypto.randomUUID() });
    console.log(child_process.execFileSync(process.argv[1], ["hook", "claude-code"], { input }) + "");`;
  const startInner = async (env = {}) =>
    (await agent.exec(process.execPath, ["-e", script, CLI], { cwd: parser.path, env })).stdout;

  expect(await startInner({ WAKELINE_PEER: "parser" })).toContain("cannot wake another peer");
  expect(await startInner()).toContain("Called “parser-2”");
  expect(await startInner()).toContain("Called “parser-2”");
  expect(await visit(home, parser.path)).toContain("Called “parser”");
});

test("one conversation's shell cannot speak for another in its process", async ({ home }) => {
  const { agent } = await runInShop(home, "codex");
  await agent.json(["record", SECRET, "--kind", "note", "--private"]);
  await agent.boot({ session_id: "second" });
  const start = { hook_event_name: "SessionStart", source: "compact", session_id: agent.session };
  const options = { input: JSON.stringify(start), env: { CODEX_THREAD_ID: "second" } };
  expect((await agent.run(["hook", "codex"], options)).stdout).toContain("of another run");
});
