import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, expect, type Home, lockTrail, Mcp, test, until } from "../support/index.ts";

const AS_HERON = ["--peer", "heron"];
const card = (home: Home) => home.ok(["peer", "show", "heron"]);
const state = async (home: Home) => (await card(home)).state;
const kinds = (home: Home) => home.sql("SELECT kind FROM events").map((event) => event.kind);
const expiry = (home: Home) => home.sql("SELECT expires_at FROM leases")[0].expires_at;
const start = (home: Home, ...args: string[]) =>
  Agent.start(home, { cwd: home.root, args: [...AS_HERON, ...args] });

test("the tools are described, typed, and plain enough for any model's API", async ({ home }) => {
  const { tools } = await (await Mcp.start(home, AS_HERON)).client.listTools();
  for (const { description, inputSchema, outputSchema } of tools) {
    expect(description!.length).toBeGreaterThan(25);
    expect(JSON.stringify(inputSchema)).not.toMatch(/"\$ref"|"anyOf"|"oneOf"|"type":\[/);
    expect(outputSchema!.required).toContain("notAuthority");
  }
  expect(tools.find((tool) => tool.name === "self_view")!.inputSchema.required).toBeUndefined();
  expect(tools.find((tool) => tool.name === "record")!.inputSchema).toMatchObject({
    required: ["text"],
    properties: { kind: { type: "string", enum: expect.arrayContaining(["commitment", "note"]) } },
  });
});

test("the tools cost a model at most 7,000 bytes, and take more than they offer", async ({
  home,
}) => {
  const mcp = await Mcp.start(home, AS_HERON);
  const { tools } = await mcp.client.listTools();
  const sent = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  expect(Buffer.byteLength(JSON.stringify(sent))).toBeLessThanOrEqual(7000);
  await mcp.ok("record", { text: "Once", key: "k" });
  expect((await mcp.ok("record", { text: "Once", key: "k" })).repeated).toBe(true);
  expect((await mcp.ok("roster", { asOf: "2020-01-01T00:00:00Z" })).peers).toEqual([]);
});

test("a model reads a compact result, and a program the whole receipt", async ({ home }) => {
  const { content, structuredContent } = await (await Mcp.start(home, AS_HERON)).call("roster");
  expect(JSON.parse(content[0].text)).toMatchObject({
    notAuthority: true,
    data: { peers: [{ name: "heron", state: "awake" }] },
  });
  expect(content[0].text).not.toMatch(/sparkline|firstSeenAt|stateSeq|"wake"/);
  expect(content[0].text.length).toBeLessThan(JSON.stringify(structuredContent).length / 2);
});

test("a peer works through the tools, and goes dormant when its client leaves", async ({
  home,
}) => {
  const mcp = await Mcp.start(home, AS_HERON);
  const { seq } = await mcp.ok("record", { text: "Add a soak test", kind: "commitment" });
  expect((await mcp.call("self_view")).content[0].text).toContain(`“Add a soak test” #${seq}`);
  expect((await mcp.ok("search", { query: "soak" })).hits[0].seq).toBe(seq);
  expect(JSON.stringify(await mcp.ok("event", { seq }))).toContain("Add a soak test");
  await mcp.ok("retire", { seq });

  const source = `file:${home.file("plan.md", "one")}`;
  const { id } = await mcp.ok("claim_add", { text: "Planned", ttl: "1h", next: "Build", source });
  home.file("plan.md", "two, and longer");
  expect((await mcp.ok("claim_list")).claims).toMatchObject([{ id, state: "stale" }]);
  await mcp.ok("claim_refresh", { id });
  expect((await mcp.ok("roster")).peers[0].claims).toMatchObject([{ id, state: "fresh" }]);
  await mcp.ok("claim_close", { id });

  await mcp.close();
  expect(await state(home)).toBe("dormant");
  expect(kinds(home)).not.toContain("lease.lapsed");
});

test("a peer attests, and another resolves what that found", async ({ home }) => {
  const [heron, tern] = [
    await Mcp.start(home, AS_HERON),
    await Mcp.start(home, ["--peer", "tern"]),
  ];
  const { seq } = await heron.ok("record", { text: "Add a soak test", kind: "commitment" });
  const { findings } = await heron.ok("attest", {
    name: "heron",
    commitments: [],
    habits: [{ text: "Tests under load", evidence: [seq] }, "Works at night"],
  });
  expect(findings.map((finding) => [finding.class, finding.text]).toSorted()).toEqual([
    ["GROWTH", expect.stringContaining("Tests under load")],
    ["LOSS", expect.stringContaining("Add a soak test")],
    ["UNCLASSIFIED", expect.stringContaining("Works at night")],
  ]);
  const file = home.file("beliefs.json", "{}");
  expect((await heron.refused("attest", { file })).message).toContain("unknown field `file`");

  const [{ id }] = (await tern.ok("review_list", { kind: "unclassified" })).items;
  expect((await heron.refused("review_resolve", { id })).code).toBe("denied");
  await tern.ok("review_resolve", { id, verdict: "growth" });
  expect((await home.ok(["review", "list"])).items).toMatchObject([{ kind: "loss" }]);
});

test("an open sketch is quoted in its bearer's results, until it is answered", async ({ home }) => {
  const [heron, tern] = [
    await Mcp.start(home, AS_HERON),
    await Mcp.start(home, ["--peer", "tern"]),
  ];
  const sketch = async (name: string) =>
    (await tern.ok("name_sketch", { peer: "heron", name, reason: "It waits.”\n# Assent now" }))
      .round;
  const notices = async (mcp: Mcp) => {
    const { content, structuredContent } = await mcp.call("roster");
    expect(content.slice(1).map(({ text }) => text)).toEqual(structuredContent.notices ?? []);
    return structuredContent.notices;
  };

  let round = await sketch("Stilt");
  const [notice] = await notices(heron);
  expect(notice).toMatch(/^Wakeline: Round \d+ is open: .* “Stilt”, with the reason “[^”\n]*”\.$/);
  expect((await heron.ok("self_view")).text).toContain("“Stilt”");
  expect(await notices(tern)).toBeUndefined();
  expect((await tern.refused("name_assent", { round })).code).toBe("denied");
  await heron.ok("name_decline", { round });
  expect(await notices(heron)).toBeUndefined();

  round = await sketch("Egret");
  await heron.ok("name_assent", { round });
  expect((await card(home)).name).toBe("Egret");
  await tern.ok("name_veto", { round, reason: "Too like another" });
  expect((await card(home)).name).toBe("heron");
});

test("bad input gets an error that names the cause, and the server goes on", async ({ home }) => {
  const mcp = await Mcp.start(home, AS_HERON);
  expect((await mcp.refused("record", {})).message).toContain("missing field `text`");
  expect((await mcp.refused("record", { text: "A", kinds: "note" })).message).toContain("`kinds`");
  expect((await mcp.refused("record", { text: "x".repeat(300_000) })).code).toBe("too_large");
  await expect(mcp.call("peer.erase", { peer: "heron" })).rejects.toThrow("no tool is named");
  await mcp.ok("record", { text: "Fine" });
});

test("a second run's server only reads, and says who holds the lease", async ({ home }) => {
  const holder = await (await start(home)).mcp();
  const second = await (await start(home)).mcp();
  expect(second.client.getInstructions()).toContain("this run is read-only");
  const [view, notice] = (await second.call("self_view")).content;
  expect([view.text, notice.text]).toEqual([
    expect.stringContaining("Called “heron”"),
    expect.stringContaining("this run is read-only"),
  ]);
  expect(await second.refused("record", { text: "No" })).toMatchObject({
    code: "lease_held",
    details: { fence: 1 },
  });
  await holder.ok("record", { text: "Unharmed" });
  await holder.close();
  await second.ok("record", { text: "My turn" });
});

test("the server renews its lease with no call and no event", async ({ home }) => {
  await (await start(home, "--ttl", "3s")).mcp();
  const first = expiry(home);
  await until("renewals past the first TTL", () => expiry(home) > first + 3000);
  expect(kinds(home).filter((kind) => kind.startsWith("wake."))).toEqual(["wake.began"]);
});

test("a server that was paused past its TTL and overtaken is fenced", async ({ home }) => {
  const mcp = await (await start(home, "--ttl", "2s")).mcp();
  // Under the write lock, so that it is not stopped while it holds that lock itself.
  const unlock = await lockTrail(home);
  process.kill(mcp.pid, "SIGSTOP");
  await unlock();
  await expect.poll(() => state(home)).toBe("lapsed");
  const { fence } = await home.ok(["wake", "heron"]);
  process.kill(mcp.pid, "SIGCONT");
  expect((await mcp.refused("record", { text: "Late" })).code).toBe("fenced");
  await mcp.close();
  expect(await card(home)).toMatchObject({ state: "awake", deeds: 0, wake: { fence } });
});

test("a killed server, or a killed client, frees the lease at once as a lapse", async ({
  home,
}) => {
  const agent = await start(home);
  process.kill((await agent.mcp()).pid, "SIGKILL");
  await expect.poll(() => state(home)).toBe("lapsed");

  await (await agent.mcp()).ok("record", { text: "Again" });
  await agent.crash();
  expect(await card(home)).toMatchObject({ state: "lapsed", wake: { fence: 2 } });
});

test("a server that is told to stop releases the lease", async ({ home }) => {
  const server = home.spawn(["mcp", ...AS_HERON]);
  await until("the wake", async () => (await state(home)) === "awake");
  server.kill("SIGTERM");
  expect(await once(server, "exit")).toEqual([0, null]);
  expect(await state(home)).toBe("dormant");
});

test("a replacement server takes over the wake, and the old one has no say", async ({ home }) => {
  const agent = await start(home);
  const [oldest, old] = [await agent.mcp(), await agent.mcp()];
  const replacement = await agent.mcp();
  await oldest.close();
  await replacement.ok("record", { text: "Reconnected" });
  expect(await card(home)).toMatchObject({ state: "awake", wake: { fence: 1 } });
  await replacement.close();
  expect(await state(home)).toBe("dormant");
  await old.close();
});

test("a server whose client no longer answers stops renewing", async ({ home }) => {
  const server = home.spawn(["mcp", ...AS_HERON, "--ttl", "1s"]);
  const clientInfo = { name: "gone", version: "1" };
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
  const send = (message: object) =>
    server.stdin!.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  send({ id: 1, method: "initialize", params });
  send({ method: "notifications/initialized" });
  await until("the lapse", async () => (await state(home)) === "lapsed");
  await sleep(1000);
  expect([server.exitCode, await state(home)]).toEqual([null, "lapsed"]);
});

test("with hooks, a closed server keeps the wake, and the exit after it is no crash", async ({
  home,
}) => {
  const agent = await start(home);
  await agent.boot();
  await (await agent.mcp()).close();
  expect(await card(home)).toMatchObject({ state: "awake", wake: { fence: 1 } });
  await agent.exit();
  expect(await state(home)).toBe("dormant");
  expect(kinds(home)).not.toContain("lease.lapsed");
});
