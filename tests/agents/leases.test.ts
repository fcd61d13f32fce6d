import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, expect, type Home, test, until } from "../support/index.ts";

const AS_HERON = ["--peer", "heron"];
const card = (home: Home) => home.ok(["peer", "show", "heron"]);
const lapses = (home: Home) => home.sql("SELECT seq FROM events WHERE kind = 'lease.lapsed'");
const start = (home: Home, env = {}) => Agent.start(home, { cwd: home.root, args: AS_HERON, env });

async function wake(home: Home, ...options: string[]) {
  await home.run(["peer", "add", "heron"]);
  return home.ok(["wake", "heron", ...options]);
}

test("a killed holder frees its lease at once, and its lapse is reported once", async ({
  home,
}) => {
  const holder = home.start("sleep", ["600"]);
  const { token, fence } = await wake(home, "--pid", String(holder.pid), "--ttl", "2h");
  await home.ok(["record", "Add a soak test", "--kind", "commitment"], { token });
  holder.kill("SIGKILL");
  await once(holder, "exit");

  await Promise.all([card(home), card(home), card(home)]);
  expect((await card(home)).state).toBe("lapsed");
  expect((await home.ok(["attention"])).items).toMatchObject([{ kind: "lapsed" }]);
  expect((await wake(home)).fence).toBe(fence + 1);
  expect(lapses(home)).toHaveLength(1);
  expect((await home.refused(["record", "From beyond"], { token })).code).toBe("fenced");
});

test("a second copy is refused with the holder's details, and the first goes on", async ({
  home,
}) => {
  const { token, fence, expiresAt } = await wake(home, "--pid", String(process.pid));
  expect(await home.refused(["wake", "heron"])).toMatchObject({
    code: "lease_held",
    details: { fence, expiresAt, pid: process.pid },
  });
  await home.ok(["record", "Still here"], { token });
});

test("a holder that was overtaken is fenced from every write", async ({ home }) => {
  const { token } = await wake(home, "--ttl", "1ms");
  const successor = await wake(home);
  for (const command of [["record", "Late"], ["renew"], ["sleep"]]) {
    expect((await home.refused(command, { token })).code).toBe("fenced");
  }
  await home.ok(["record", "In time"], successor);
});

test("heartbeats are no events, and no token is stored", async ({ home }) => {
  const { token } = await wake(home);
  const { head } = await home.receipt(["renew"], { token });
  expect((await home.receipt(["renew"], { token })).head).toEqual(head);
  for (const file of readdirSync(home.path).filter((name) => name.startsWith("trail"))) {
    expect(readFileSync(join(home.path, file)).includes(token.slice(3))).toBe(false);
  }
});

test("a second run starts read-only, and takes over once the first has crashed", async ({
  home,
}) => {
  const [first, second] = [await start(home), await start(home)];
  await first.boot();
  await first.json(["record", "Only mine", "--kind", "note", "--private"]);

  const told = await second.boot();
  expect(told).toMatch(new RegExp(`^Wakeline: this run is read-only.* process ${first.pid}`));
  expect(told).toContain("private-study:redacted");
  expect(await second.prompt()).toBeUndefined();
  expect((await second.json(["record", "Not mine to write"])).error.code).toBe("denied");
  expect((await second.json(["peer", "add", "moss"])).error.code).toBe("denied");
  expect((await card(home)).readOnlyRuns).toBe(1);
  expect((await home.run(["roster"])).stdout).toContain("+1 read-only");
  await second.end();
  expect((await card(home)).readOnlyRuns).toBe(0);
  expect((await first.json(["record", "Unharmed"])).data.seq).toBeGreaterThan(0);

  await second.boot();
  await first.crash();
  expect(await second.prompt()).toMatch(/^A record of this peer[^]*“Only mine”/);
  expect(await card(home)).toMatchObject({ wake: { fence: 2 }, readOnlyRuns: 0 });
});

test("WAKELINE_PEER picks another peer for one run", async ({ home }) => {
  await (await start(home)).boot();
  const other = await start(home, { WAKELINE_PEER: "tern" });
  expect(await other.boot()).toMatch(/^A record[^]*Called “tern”/);
  expect((await (await other.mcp()).ok("self_view")).peer.name).toBe("tern");
  expect((await home.ok(["roster"])).awake).toBe(2);
});

test("the operator's end is final for a run, until it starts again", async ({ home }) => {
  const agent = await start(home);
  await agent.boot();
  const mcp = await agent.mcp();
  await home.ok(["wake", "end", "heron", "--reason", "Stuck in a loop"]);

  expect(await agent.prompt()).toContain("this run is read-only");
  expect((await mcp.refused("record", { text: "Late" })).code).toBe("fenced");
  expect((await agent.json(["record", "Late"])).error.code).toBe("fenced");
  expect(await card(home)).toMatchObject({ state: "dormant", wake: { reason: "Stuck in a loop" } });

  await agent.boot({ source: "clear" });
  await mcp.ok("record", { text: "Back" });
});

test("a command inside a run acts as its peer, and never as the operator", async ({ home }) => {
  const agent = await start(home);
  await agent.boot();
  const script = "cd / && sh -c 'wakeline record Nested --private && wakeline self'; true";
  expect((await agent.exec("sh", ["-c", script])).stdout).toContain("“Nested”");
  for (const command of [
    ["peer", "add", "moss"],
    ["wake", "end", "heron", "--reason", "Mine"],
    ["connect", "codex"],
  ]) {
    expect((await agent.json(command)).error.code).toBe("denied");
  }
  expect((await home.refused(["record", "From outside"])).code).toBe("denied");
  await home.ok(["peer", "add", "moss"]);
});

test("a hook that a script wraps is tied to the harness, not to the script", async ({ home }) => {
  const agent = await start(home);
  const wrapper = home.file("wrapper.sh", "cat | timeout 60 wakeline hook codex --peer heron\n:");
  await agent.exec("sh", [wrapper], { input: `{"hook_event_name": "SessionStart"}` });
  expect((await home.refused(["wake", "heron"])).details.pid).toBe(agent.pid);
});

test("a run that is lent a token joins that wake, and leaves it to its lender", async ({
  home,
}) => {
  const { token, fence } = await wake(home);
  const agent = await Agent.start(home, { cwd: home.root, env: { WAKELINE_TOKEN: token } });
  expect(await agent.boot()).toMatch(/^A record[^]*Called “heron”/);
  const mcp = await agent.mcp();
  await mcp.ok("record", { text: "On loan" });
  await mcp.close();
  await agent.end();
  expect(await card(home)).toMatchObject({ state: "awake", deeds: 1, wake: { fence } });
});

test("the open window shows a second run, which only reads", async ({ home }) => {
  await (await start(home)).boot();
  const window = await home.openWindow();
  await window.waitForText("1 running", "main");
  await (await start(home)).boot();
  await window.waitForText("+1 read-only", "main");
});

test("the open window shows a crash by itself", async ({ home }) => {
  const agent = await start(home);
  await agent.boot();
  const window = await home.openWindow();
  await window.waitForText("1 running", "main");
  await agent.crash();
  await until("the lapse on the trail", () => lapses(home).length === 1);
  await window.waitForText("Crashed", "main");
});
