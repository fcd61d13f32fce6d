// MCP over streamable HTTP, with the official client.
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, Mcp, test } from "../support/index.ts";
import { Server } from "../support/server.ts";

async function open(server: Server, key: string, query = "") {
  const transport = new StreamableHTTPClientTransport(new URL(`${server.url}/mcp${query}`), {
    requestInit: { headers: { Authorization: `Bearer ${key}` } },
  });
  const mcp = await new Mcp().connect(transport);
  const leave = async () => {
    await transport.terminateSession();
    await mcp.close();
  };
  return Object.assign(mcp, { leave });
}

test("a session is a run of its key's peer, with the same tools as at the home", async ({
  home,
}) => {
  const server = await Server.start(home);
  await home.ok(["peer", "add", "heron"]);
  const key = await server.key("ci", "agent", "--peer", "heron");
  // Before any request: the client compiles each list's schemas, and would miss the end of an idle connection meanwhile.
  const local = await Mcp.start(home, ["--peer", "wren"]);
  const tools = await local.client.listTools();
  await local.close();
  const first = await open(server, key);
  expect(await first.client.listTools()).toEqual(tools);

  const { seq } = await first.ok("record", { text: "Test the cart", kind: "commitment" });
  expect(await home.ok(["event", String(seq)])).toMatchObject({
    subject: { handle: "heron" },
    accessKey: "ci",
  });
  const claim = { text: "It is there", ttl: "1h", next: "Look", source: `file:${home.root}` };
  expect((await first.refused("claim_add", claim)).message).toContain("local only");

  const copy = await open(server, key, "?peer=heron");
  expect((await copy.refused("record", { text: "Mine" })).code).toBe("lease_held");
  expect((await copy.ok("self_view")).text).toContain("Test the cart");
  const stranger = await open(server, key, "?peer=wren");
  expect((await stranger.refused("self_view")).message).toContain('cannot act as "wren"');

  await first.leave();
  await expect.poll(async () => (await home.ok(["peer", "show", "heron"])).state).toBe("dormant");
  await copy.ok("record", { text: "Mine now" });

  await home.ok(["access", "revoke", "ci"]);
  await expect(copy.call("roster")).rejects.toThrow("revoked");
  await Promise.all([copy.close(), stranger.close()]);
});

test("a client that closes without ending its session frees its peer for the next", async ({
  home,
}) => {
  const server = await Server.start(home);
  const key = await server.key("ci", "agent");
  const first = await open(server, key);
  await first.ok("record", { text: "Test the cart", kind: "commitment" });
  await first.close();
  await expect.poll(async () => (await home.ok(["peer", "show", "ci"])).state).toBe("dormant");

  const next = await open(server, key);
  expect((await next.ok("self_view")).text).toContain("Test the cart");
  await next.leave();
});

test("an operator's or a viewer's key only reads there, and no key gets nothing", async ({
  home,
}) => {
  const server = await Server.start(home);
  await home.ok(["peer", "add", "heron"]);
  for (const scope of ["operator", "viewer"] as const) {
    const mcp = await open(server, await server.key(scope, scope));
    expect((await mcp.ok("roster")).peers).toHaveLength(1);
    const sketch = { peer: "heron", name: "Swift", reason: "Fast" };
    expect((await mcp.refused("name_sketch", sketch)).code).toBe("denied");
    await mcp.leave();
  }
  await expect(open(server, "wrong")).rejects.toThrow("no such key");
});

test("`mcp --server` with no hooks takes a peer at its first call, and frees it when it closes", async ({
  home,
}) => {
  const server = await Server.start(home);
  const mcp = await Mcp.start(
    home,
    ["--peer", "heron"],
    server.env(await server.key("ci", "agent")),
  );
  expect((await home.ok(["status"])).peers).toBe(0);
  await mcp.ok("record", { text: "Built it" });
  expect((await home.ok(["peer", "show", "heron"])).state).toBe("awake");
  await mcp.close();
  await expect.poll(async () => (await home.ok(["peer", "show", "heron"])).state).toBe("dormant");
});
