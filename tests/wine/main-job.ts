import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Machine } from "./machine.ts";

const windows = new Machine();
beforeAll(() => windows.start());
afterAll(() => windows.stop());

const card = (name) => windows.ok(["roster"]).peers.find((peer) => peer.name === name);

test("a peer records and claims, and its next run reads that", () => {
  windows.folder("logs");
  writeFileSync(windows.path("logs/deploy.log"), "4 of 4 are up");
  windows.ok(["peer", "add", "heron"]);
  const asHeron = ["--token", windows.ok(["wake", "heron"]).token];
  windows.ok(["record", "Add a soak test for Zoë", "--kind", "commitment", ...asHeron]);
  const source = ["--source", "file:C:\\logs\\deploy.log", "--ttl", "2h", "--next", "Look again"];
  windows.ok(["claim", "add", "All are up", ...source, ...asHeron]);
  windows.ok(["sleep", ...asHeron]);

  writeFileSync(windows.path("logs/deploy.log"), "3 of 4 are up, and one is down");
  const { text } = windows.ok(["self", "heron"]);
  expect(text).toContain("Add a soak test for Zoë");
  expect(text).toMatch(/Stale.*All are up/);
  expect(windows.ok(["status"]).home).toMatch(/^C:\\users\\.*\\AppData\\Local\\wakeline\\home$/);
});

test("a connected agent is found behind `cmd`, is told its record, and is seen to crash", async () => {
  windows.ok(["connect", "claude-code", "--shared"], windows.folder("code/shop"));
  const { hooks } = JSON.parse(
    readFileSync(windows.path("code/shop/.claude/settings.json"), "utf8"),
  );
  const agent = windows.agent("code/shop");
  const hook = (event, fields = {}) => {
    const payload = { hook_event_name: event, session_id: "one", cwd: "C:\\code\\shop", ...fields };
    return agent.run(hooks[event][0].hooks[0].command, JSON.stringify(payload));
  };

  expect(await hook("SessionStart", { source: "startup" })).toContain("A record of this peer");
  await hook("UserPromptSubmit", { prompt: "Make the orders page load faster" });
  expect(card("shop")).toMatchObject({ state: "awake", activity: "working" });
  // With no token, its process tells who it is.
  await agent.run('wakeline record "Index the orders" --kind commitment');
  expect(windows.ok(["self", "shop"]).text).toContain("Index the orders");
  await hook("Stop");
  expect(card("shop").activity).toBe("waiting");

  agent.kill();
  await expect.poll(() => card("shop").state).toBe("lapsed");
});

test("Cursor's spelling of a folder is understood", async () => {
  windows.folder("code/garden");
  const agent = windows.agent("code/elsewhere");
  const roots = ["/c:/code/garden"];
  const payload = { hook_event_name: "sessionStart", conversation_id: "a", workspace_roots: roots };
  await agent.run("wakeline hook cursor", JSON.stringify(payload));
  expect(card("garden").worktree).toBe("C:\\code\\garden");
});

test("the MCP server records", async () => {
  const client = { protocolVersion: "2025-06-18", capabilities: {} };
  const messages = [
    { id: 1, method: "initialize", params: { ...client, clientInfo: { name: "a", version: "1" } } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "record", arguments: { text: "Oiled it" } } },
  ];
  const lines = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  await windows.agent("code/mill").run("wakeline mcp", lines.join(""));
  expect(JSON.stringify(windows.ok(["search", "Oiled"]))).toContain("Oiled it");
});

test("a backup brings back what an erasure left, and the chain holds", () => {
  windows.ok(["peer", "add", "wren"]);
  windows.ok(["peer", "add", "finch"]);
  windows.ok(["peer", "erase", "finch", "--yes"]);
  windows.ok(["backup", "C:\\team.sqlite"]);
  windows.ok(["peer", "add", "swift"]);
  windows.ok(["restore", "C:\\team.sqlite"]);
  expect(["wren", "finch", "swift"].filter(card)).toEqual(["wren"]);
  expect(windows.ok(["verify"]).events).toBeGreaterThan(3);
});
