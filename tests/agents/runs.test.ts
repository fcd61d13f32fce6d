// A run is a conversation: which peer each one is, however many share a process or a folder.
import { join } from "node:path";
import { Agent, CLI, expect, type Home, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";
import { countEvents, team, visit } from "../support/runs.ts";

const TERMINAL = ["codex"];
const DAEMON = ["codex", "app-server", "--listen", "unix://"];
const inSession = (id: string) => ({ session_id: id });
const shellOf = (id: string) => ({ env: { CODEX_THREAD_ID: id } });

async function codexDaemon(home: Home, env = {}) {
  const cwd = project(home, "shop").path;
  const daemon = await Agent.start(home, { cwd, harness: "codex", looksLike: DAEMON, env });
  const openTerminal = (env = {}) => Agent.start(home, { cwd, looksLike: TERMINAL, env });
  return { daemon, openTerminal };
}

test("the end of one conversation leaves another in its process untouched", async ({ home }) => {
  const shop = project(home, "shop");
  const host = await Agent.start(home, { cwd: shop.path, harness: "codex" });
  expect(await host.boot(inSession("a"))).toContain("Called “shop”");
  expect(await host.boot(inSession("b"))).toContain("Called “shop-2”");
  expect((await host.json(["self"], shellOf("b"))).data.peer.name).toBe("shop-2");
  expect((await host.json(["record", "Whose?"])).error.code).toBe("denied");

  await host.prompt(inSession("a"));
  await host.end(inSession("b"));
  expect(await team(home)).toEqual({ shop: "working", "shop-2": "dormant" });
  expect((await host.json(["self"])).data.peer.name).toBe("shop");
  expect((await host.json(["peer", "add", "moss"])).error.code).toBe("denied");
  expect((await host.json(["record", "Late"], shellOf("b"))).error.code).toBe("denied");

  shop.commit();
  await host.stop(inSession("a"));
  await expect.poll(async () => (await home.ok(["peer", "show", "shop"])).deeds).toBe(1);
});

test("a second run in a folder has its own card, and resumes as that peer", async ({ home }) => {
  const cwd = project(home, "shop").path;
  const first = await Agent.start(home, { cwd });
  const second = await Agent.start(home, { cwd });
  await first.boot();
  await first.prompt();
  const tools = await second.mcp();
  expect(await team(home)).toEqual({ shop: "working" });

  expect(await second.boot()).toMatch(/^A record[^]*Called “shop-2”/);
  await second.prompt();
  await second.hook("PermissionRequest");
  expect(await team(home)).toEqual({ shop: "working", "shop-2": "waiting" });
  expect((await tools.ok("self_view")).peer.name).toBe("shop-2");

  await first.end();
  await second.end();
  const resumed = await Agent.start(home, { cwd });
  resumed.session = second.session;
  const server = await resumed.mcp();
  expect(await resumed.boot({ source: "resume" })).toContain("Called “shop-2”");
  expect((await server.ok("self_view")).peer.name).toBe("shop-2");
  expect(await visit(home, cwd)).toContain("Called “shop”");
});

test("a new session with no start hook gets the view at its first prompt", async ({ home }) => {
  const agent = await Agent.start(home, { cwd: project(home, "shop").path });
  await agent.boot();
  const cleared = agent.session;
  agent.session = crypto.randomUUID();
  expect(await agent.prompt()).toContain("Called “shop”");
  expect(await agent.prompt()).toBeUndefined();

  await agent.end(inSession(cleared));
  expect(await team(home)).toEqual({ shop: "working" });
  expect(countEvents(home, "wake.began")).toBe(1);
});

test("an agent that inherits a token changes neither engine nor activity", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const { token } = await home.ok(["wake", "heron"]);
  const parent = await Agent.start(home, { cwd: home.root, env: { WAKELINE_TOKEN: token } });
  await parent.boot({ model: "claude-opus-4-6" });
  await parent.prompt();

  const oneShot = `
    for (const hook_event_name of ["SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"]) {
      const input = JSON.stringify({ hook_event_name, session_id: "inner", model: "gpt-5" });
      console.log(child_process.execFileSync(process.argv[1], ["hook", "codex"], { input }) + "");
    }`;
  const { stdout } = await parent.exec(process.execPath, ["-e", oneShot, CLI]);
  expect(stdout).toContain("this run is read-only");
  expect((await home.ok(["roster"])).peers).toMatchObject([
    { state: "awake", engine: "claude-opus-4-6", activity: "working" },
  ]);
});

test("a server that starts first, with the token stripped, is the same peer", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const { token } = await home.ok(["wake", "heron"]);
  const cwd = project(home, "shop").path;
  const agent = await Agent.start(home, { cwd, harness: "codex", env: { WAKELINE_TOKEN: token } });
  const mcp = await agent.mcp({ env: { WAKELINE_TOKEN: "" } });
  await mcp.ok("record", { text: "Before the first hook" });
  expect(await agent.boot()).toMatch(/^A record[^]*Called “heron”/);
  await mcp.ok("record", { text: "After it" });
  expect((await home.ok(["roster"])).peers).toMatchObject([{ name: "heron", deeds: 2 }]);
});

test.for(["server", "hooks"])(
  "Cursor's server and hooks are one peer from two processes, the %s first",
  async (first, { home }) => {
    const cwd = project(home, "shop").path;
    const editor = await Agent.start(home, { cwd, harness: "cursor" });
    const helper = await Agent.start(home, { cwd: home.env.HOME });
    if (first === "hooks") await editor.boot();
    const mcp = await helper.mcp({ args: ["mcp", "--harness", "cursor", "--dir", cwd] });
    if (first === "server") await editor.boot();
    await mcp.ok("record", { text: "Arrived" });
    await editor.end();
    expect((await home.ok(["roster"])).peers).toMatchObject([{ state: "dormant", deeds: 1 }]);
  },
);

test("a daemon's environment names no peer, and each terminal's does", async ({ home }) => {
  const { daemon, openTerminal } = await codexDaemon(home, { WAKELINE_PEER: "first-ui" });
  const mcp = await daemon.mcp();
  await openTerminal();
  expect(await daemon.boot(inSession("a"))).toContain("Called “shop”");
  await openTerminal({ WAKELINE_PEER: "heron" });
  expect(await daemon.boot(inSession("b"))).toContain("Called “heron”");

  for (const [sessionId, name] of Object.entries({ a: "shop", b: "heron" })) {
    const { content } = await mcp.client.callTool({ name: "self_view", _meta: { sessionId } });
    expect(JSON.stringify(content)).toContain(`Called “${name}”`);
  }
  expect(await team(home)).toEqual({ shop: "waiting", heron: "waiting" });
});

test("a terminal of another account's daemon names no peer", async ({ home }) => {
  const { daemon, openTerminal } = await codexDaemon(home);
  await openTerminal({ CODEX_HOME: join(home.env.HOME, ".codex") });
  await openTerminal({ CODEX_HOME: join(home.root, "second-account"), WAKELINE_PEER: "heron" });
  expect(await daemon.boot()).toContain("Called “shop”");
  expect(await daemon.boot(inSession("next"))).toContain("Called “shop”");
  expect(await team(home)).toEqual({ shop: "waiting" });
});

test("a daemon's run ends with its terminal, and a quick restart is that peer", async ({
  home,
}) => {
  const { daemon, openTerminal } = await codexDaemon(home);
  const first = await openTerminal();
  await daemon.boot(inSession("a"));
  expect(await daemon.boot({ ...inSession("b"), source: "clear" })).toContain("Called “shop”");
  await first.exit();
  expect(await team(home)).toEqual({ shop: "dormant" });

  const second = await openTerminal();
  expect(await daemon.boot(inSession("c"))).toContain("Called “shop”");
  await daemon.prompt(inSession("c"));
  for (const late of ["a", "b"]) await daemon.end(inSession(late));
  expect(await team(home)).toEqual({ shop: "working" });

  await second.crash();
  await daemon.stop(inSession("c"));
  expect(await team(home)).toEqual({ shop: "lapsed" });
});

test("a server keeps its peer's handle when a backup is restored", async ({ home }) => {
  const backup = join(home.root, "team.backup");
  await home.ok(["backup", backup]);
  const agent = await Agent.start(home, { cwd: project(home, "shop").path });
  const mcp = await agent.mcp();
  await mcp.ok("record", { text: "Lost" });
  await home.ok(["restore", backup]);

  await mcp.ok("record", { text: "Kept" });
  expect((await home.ok(["roster"])).peers).toMatchObject([{ handles: ["shop"], deeds: 1 }]);
});
