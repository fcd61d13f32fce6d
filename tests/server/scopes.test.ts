// What each scope of key may ask for. To open an operation, add it here and to the server's policy.rs.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/run.js";
import { traces } from "../support/erasure.ts";
import { Agent, expect, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";
import { type Scope, Server } from "../support/server.ts";

const words = (text: string) => text.trim().split(/\s+/);

const READS = words(`
  attention boots claim.list credit.list deeds digest divergences drift era.list event feed log
  message.list name.history name.rounds pack.check pack.compare pack.list peer.links peer.show
  persona.show probe.show profile.catalogue profile.conformance repository.list review.list
  overview rituals roster search self status team usage verify wake.list wake.show`);
const WORK = words(`
  attest claim.add claim.close claim.refresh handover message.send name.assent name.decline
  name.sketch name.veto name.withdraw peer.add record renew retire review.resolve sleep wake`);
const OVERSIGHT = words(`
  acknowledge credit.accept credit.decline era.add erasure.list name.record operator.list
  peer.handle peer.link peer.unlink probe.baseline probe.run profile.clear profile.open
  profile.replay profile.reset profile.set profile.show peer.where resume wake.end`);
const OPEN = {
  viewer: READS,
  agent: [...READS, ...WORK],
  operator: [...READS, ...WORK, ...OVERSIGHT],
};

const SCHEMAS = join(root, "schemas");
const REQUEST = ".request.json";
const OPERATIONS = readdirSync(SCHEMAS)
  .filter((file) => file.endsWith(REQUEST))
  .map((file) => file.replace(REQUEST, ""));

test("every operation is closed to every scope, but for those that were opened", async ({
  home,
}) => {
  const server = await Server.start(home);
  for (const scope of ["viewer", "agent", "operator"] as const) {
    const key = await server.key(scope, scope);
    const open = [];
    for (const operation of OPERATIONS) {
      // No operation has this field, so one that is let through ignores it or calls it invalid.
      const { status, error } = await server.call(key, operation, { unheardOf: true });
      expect([200, 400, 403], `${operation}: ${error?.message}`).toContain(status);
      if (status !== 403) open.push(operation);
    }
    expect(open.sort(), scope).toEqual(OPEN[scope].toSorted());
  }
  for (const operation of OPERATIONS) {
    const response = await fetch(`${server.url}/api/${operation}`, { method: "POST" });
    expect(response.status, operation).toBe(401);
  }
});

test("no open operation takes a path or a process", async ({ home }) => {
  const server = await Server.start(home);
  const key = await server.key("ada", "operator");
  const refused = [];
  for (const operation of OPEN.operator) {
    const { stdout } = await home.run([...operation.split("."), "--help"]);
    const schema = JSON.parse(readFileSync(join(SCHEMAS, operation + REQUEST), "utf8"));
    for (const field of Object.keys(schema.properties ?? {})) {
      const isPath = new RegExp(`--${field} <(DIR|FILE|PATH|BUNDLE)>`).test(stdout);
      if (!isPath && !["pid", "file", "dir", "path"].includes(field)) continue;
      const { error } = await server.call(key, operation, { [field]: home.root });
      expect(error.message, `${operation} ${field}`).toContain("local only");
      refused.push(`${operation} ${field}`);
    }
  }
  expect(refused).toEqual(
    expect.arrayContaining(["wake worktree", "wake pid", "verify bundle", "pack.list packs"]),
  );
  const inOrder = await server.call(key, "verify", [null, home.root]);
  expect(inOrder.error.message).toBe("a request is a JSON object");
});

test("a key has no source read and no check run", async ({ home }) => {
  const server = await Server.start(home);
  const key = await server.key("ada", "operator");
  await home.ok(["peer", "add", "heron"]);
  const { token } = await server.ok(key, "wake", { peer: "heron" });
  const claim = { text: "It holds", ttl: "1h", next: "Look again" };
  const file = home.file("notes.txt", "notes");
  for (const source of [`file:${file}`, ` git:${home.root}#main`, "check:tests"]) {
    const { error } = await server.call(key, "claim.add", { ...claim, source }, token);
    expect(error.message).toContain("local only");
  }
  const leased = await server.ok(key, "claim.add", { ...claim, source: "lease:heron" }, token);
  expect(leased.sourceAuthority).toMatch(/^lease:/);

  const terms = ["--ttl", "1h", "--next", "Look", "--source", `file:${file}`];
  const { id } = await home.ok(["claim", "add", "Noted", ...terms], { token });
  expect((await server.call(key, "claim.refresh", { id })).error.message).toContain("local only");
});

test("an agent's key acts only as the peers that it created or was given", async ({ home }) => {
  const server = await Server.start(home);
  for (const handle of ["heron", "wren", "tern"]) await home.ok(["peer", "add", handle]);
  const key = await server.key("build-1", "agent", "--peer", "heron");
  await server.ok(key, "peer.add", { handle: "plover" });
  for (const peer of ["heron", "plover"]) {
    const { token } = await server.ok(key, "wake", { peer });
    const { seq } = await server.ok(key, "record", { text: "Built it" }, token);
    expect(await home.ok(["event", String(seq)])).toMatchObject({
      accessKey: "build-1",
      actor: { handle: peer },
    });
  }

  const refusal = { code: "denied", message: 'this key cannot act as "wren"' };
  expect((await server.call(key, "wake", { peer: "wren" })).error).toMatchObject(refusal);
  const { token } = await home.ok(["wake", "wren"]);
  await home.ok(["record", "My own note", "--private"], { token });
  for (const operation of ["self", "sleep"]) {
    expect((await server.call(key, operation, {}, token)).error).toMatchObject(refusal);
  }
  const sketch = { peer: "tern", name: "Swift", reason: "Fast" };
  expect((await server.call(key, "name.sketch", sketch)).status).toBe(403);

  await home.ok(["access", "give", "build-1", "wren"]);
  expect((await server.ok(key, "self", {}, token)).text).toContain("My own note");
  const { events } = await home.ok(["log", "--limit", "500"]);
  const byKey = events.filter((event) => event.accessKey === "build-1");
  expect(byKey.map((event) => event.kind)).toContain("peer.born");
  expect(byKey.filter((event) => event.actor.id.startsWith("o_"))).toEqual([]);
  await home.ok(["verify"]);
});

test("a viewer writes nothing, even with a peer's token", async ({ home }) => {
  const server = await Server.start(home);
  await home.ok(["peer", "add", "heron"]);
  const { token } = await home.ok(["wake", "heron"]);
  const key = await server.key("guest", "viewer");
  const before = (await home.receipt(["status"])).head;
  for (const operation of READS) {
    await server.call(key, operation);
    await server.call(key, operation, { peer: "heron" });
    expect((await server.call(key, operation, {}, token)).data, operation).toBeUndefined();
  }
  expect((await home.receipt(["status"])).head).toEqual(before);
});

test("no read gives a viewer, or another machine's agent, what was said to or by an agent", async ({
  home,
}) => {
  await home.ok(["config", "set", "keep_text", "true"]);
  const agent = await Agent.start(home, { cwd: project(home, "shop").path });
  await agent.boot();
  await agent.prompt({ prompt: "Add a hushed cart to the shop" });
  const todos = [{ content: "A hushed step", status: "in_progress" }];
  await agent.hook("PostToolUse", { tool_name: "TodoWrite", tool_input: { todos } });
  await agent.stop({ last_assistant_message: "The hushed cart is in. Is hushed tax next?" });
  await home.ok(["message", "send", "shop", "Mind the hushed tax"]);
  await agent.prompt();
  await agent.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command: "hushed" } });
  const { wake } = await home.ok(["peer", "show", "shop"]);
  const { head } = await home.receipt(["status"]);

  const requests: [string, object][] = [
    ...READS.flatMap((name) => [{}, { peer: "shop" }].map((fields) => [name, fields])),
    ...Array.from({ length: head.seq }, (_, index) => ["event", { seq: index + 1 }]),
    ["search", { query: "tax" }],
    ["usage", { by: "run" }],
    ["wake.show", { wake: wake.seq }],
  ];
  const server = await Server.start(home);
  async function telling(scope: Scope) {
    const key = await server.key(scope, scope);
    const operations = new Set<string>();
    for (const [operation, fields] of requests) {
      const answer = await server.call(key, operation, fields);
      if (JSON.stringify(answer).includes("hushed")) operations.add(operation);
    }
    return [...operations];
  }
  expect(await telling("operator")).toEqual(
    expect.arrayContaining(["attention", "event", "message.list", "overview", "wake.show"]),
  );
  expect(await telling("viewer")).toEqual([]);
  expect(await telling("agent")).toEqual([]);
});

test("a key is shown once, stored as a digest, and stays revoked through a restore", async ({
  home,
}) => {
  const server = await Server.start(home);
  const key = await server.key("ada", "operator");
  await server.ok(key, "status");
  expect(traces(home, [key.slice(-20)])).toEqual([]);
  expect(JSON.stringify(await home.ok(["access", "list"]))).not.toContain(key);
  expect((await home.refused(["access", "add", "ada", "--scope", "viewer"])).code).toBe("conflict");
  expect((await home.refused(["access", "add", "a b", "--scope", "viewer"])).code).toBe("invalid");

  const other = await server.key("bo", "viewer");
  const backup = join(home.root, "backup.sqlite");
  await home.ok(["backup", backup]);
  await home.ok(["access", "revoke", "ada"]);
  expect((await server.call(key, "status")).status).toBe(401);
  await home.ok(["restore", backup]);
  expect((await server.call(key, "status")).status).toBe(401);
  await server.ok(other, "status");
});
