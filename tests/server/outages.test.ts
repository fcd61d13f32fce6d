// A server that is down, or cannot be reached. tests/network has real partitions.
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { credit } from "../support/coder.ts";
import { Agent, expect, type Home, test } from "../support/index.ts";
import { Line, Machine } from "../support/machine.ts";
import { team } from "../support/runs.ts";
import { Server } from "../support/server.ts";

async function events(home: Home, kind: string) {
  return (await home.ok(["log", "--kind", kind])).events.reverse();
}

/** Milliseconds. The server dates a late report by how long it waited, so its way there moves both ends. */
const waited = (event: any) => Date.parse(event.recordedAt) - Date.parse(event.at);

test("what a run did while the server was down arrives once, in order, with its own times", async ({
  home,
}) => {
  const server = await Server.start(home);
  const laptop = await new Machine().connect(server, "laptop");
  await server.kill();

  const coder = await laptop.coder();
  expect(await coder.agent.boot()).toContain("recall is unavailable");
  await coder.agent.prompt();
  const promptedAt = Date.now();
  await coder.commit("Add the cart");
  expect((await coder.agent.json(["roster"])).error.code).toBe("unavailable");
  await coder.agent.stop();
  expect(laptop.queued()).toBe(4);

  const outage = Date.now() - promptedAt;
  await server.restart();
  await expect.poll(() => credit(home)).toEqual({ shop: ["Add the cart"] });
  await expect.poll(() => laptop.queued()).toBe(0);
  const observed = await events(home, "activity.observed");
  expect(observed.map((event) => event.refs.activity)).toEqual(["waiting", "working", "waiting"]);
  for (const event of [...observed.slice(0, 2), ...(await events(home, "wake.began"))]) {
    expect(waited(event), event.kind).toBeGreaterThanOrEqual(outage);
  }
  expect(await coder.agent.prompt()).toContain("A record of this peer");
});

test.for([
  ["shop", []],
  ["heron", ["--peer", "heron"]],
] as const)(
  "sessions that followed each other in an outage are all %s, in order",
  async ([peer, args], { home }) => {
    const server = await Server.start(home);
    const laptop = await new Machine().connect(server, "laptop", { args: [...args] });
    await server.kill();
    let bootedAt = 0;
    for (const note of ["First", "Second", "Third"]) {
      const { agent } = await laptop.coder();
      await agent.boot();
      bootedAt = Date.now();
      await agent.prompt();
      await agent.json(["record", note, "--kind", "note"]);
      if (note === "Second") {
        await agent.crash();
      } else {
        await agent.end();
        await agent.exit();
      }
    }

    const outage = Date.now() - bootedAt;
    await server.restart();
    await laptop.couriersDone();
    expect(await team(home)).toEqual({ [peer]: "dormant" });
    const notes = await events(home, "record.added");
    expect(notes.map((event) => event.body.text)).toEqual(["First", "Second", "Third"]);
    const wakes = await events(home, "wake.began");
    expect(wakes.map((event) => waited(event) >= outage)).toEqual([true, true, true]);
    expect(laptop.files().filter((file) => file.includes("/refused/"))).toEqual([]);
  },
);

test.for(["a hook", "a tool call"])(
  "after a reboot, %s of a new run comes after what the last run left",
  async (first, { home }) => {
    const server = await Server.start(home);
    const laptop = await new Machine().connect(server, "laptop");
    const evening = (await laptop.coder()).agent;
    await evening.boot();
    await server.kill();
    await evening.json(["record", "Prices are in cents", "--kind", "note"]);
    await laptop.killCouriers();
    await evening.crash();

    await server.restart();
    const { agent } = await laptop.coder();
    if (first === "a hook") {
      expect(await agent.boot()).toContain("Prices are in cents");
    } else {
      const mcp = await agent.mcp({ args: ["mcp", "--server", server.url] });
      expect((await mcp.ok("self_view")).text).toContain("Prices are in cents");
    }
    expect(Object.keys(await team(home))).toEqual(["shop"]);
  },
);

test("a run that began in an outage, as a peer that another holds, is reported", async ({
  home,
}) => {
  const server = await Server.start(home);
  const laptop = await new Machine().connect(server, "laptop", { args: ["--peer", "heron"] });
  await (await laptop.coder()).agent.boot();
  await server.kill();
  const { agent } = await laptop.coder();
  await agent.boot();
  await agent.prompt();

  await server.restart();
  await expect.poll(() => laptop.queued()).toBe(0);
  expect(await events(home, "reports.fenced")).toHaveLength(1);
});

test("a hook whose answer was lost counts once, and its message is told again", async ({
  home,
}) => {
  const server = await Server.start(home);
  const line = await Line.to(server);
  const laptop = await new Machine().connect(server, "laptop", { url: line.url });
  const { agent } = await laptop.coder();
  await agent.boot();
  await home.ok(["message", "send", "shop", "Mind the tax"]);

  line.state = "losing answers";
  expect(await agent.prompt()).toBeUndefined();
  expect(await events(home, "message.delivered")).toHaveLength(1);
  line.mend();
  await expect.poll(() => laptop.queued()).toBe(0);

  const ls = { tool_name: "Bash", tool_input: { command: "ls" } };
  expect((await agent.hook("PostToolUse", ls))!.match(/Mind the tax/g)).toHaveLength(1);
  expect(await agent.hook("PostToolUse", ls)).toBeUndefined();
  expect(await events(home, "activity.observed")).toHaveLength(2);
});

test("a run that was replaced while it was cut off is fenced, and both sides are told", async ({
  home,
}) => {
  const server = await Server.start(home);
  const line = await Line.to(server);
  const laptop = await new Machine().connect(server, "laptop", { url: line.url });
  const coder = await laptop.coder();
  await coder.agent.boot();

  line.state = "cut";
  await coder.agent.prompt();
  await coder.commit("Add the cart");
  await home.ok(["wake", "end", "shop", "--reason", "It went silent"]);
  await home.ok(["wake", "shop"]);
  line.mend();

  await expect.poll(() => credit(home)).toEqual({ shop: ["Add the cart"] });
  await expect.poll(() => laptop.queued()).toBe(0);
  expect(await events(home, "reports.fenced")).toMatchObject([{ refs: { fence: 1 } }]);
  expect(await events(home, "activity.observed")).toHaveLength(1);
  expect(await coder.agent.prompt()).toContain("this run is read-only");
  expect((await coder.agent.json(["record", "Mine"])).error.code).toBe("fenced");
});

test("notes and deeds wait out an outage, masked, and are stored in order with their own times", async ({
  home,
}) => {
  const server = await Server.start(home);
  const laptop = await new Machine().connect(server, "laptop");
  const { agent } = await laptop.coder();
  await server.kill();
  await agent.boot();
  const mcp = await agent.mcp({ args: ["mcp", "--server", server.url] });

  const secret = `ghp_${"a1B2c3".repeat(6)}`;
  expect(await agent.json(["record", `Rotated ${secret}`])).toEqual({
    schema: "wakeline.queued/v1",
    notAuthority: true,
    data: { queued: true, message: expect.stringContaining("not stored yet") },
  });
  const note = { text: "Prices are in cents", kind: "note", private: true };
  expect(await mcp.ok("record", note)).toMatchObject({ queued: true });
  expect(await agent.run(["record", "Shipped"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("not stored yet"),
  });
  const recordedAt = Date.now();
  const promise = { text: "Test the cart", kind: "commitment" };
  expect((await mcp.refused("record", promise)).code).toBe("unavailable");
  expect((await mcp.refused("record", { text: " " })).code).toBe("invalid");
  const files = laptop.files().filter((file) => file.includes("/queue/"));
  expect(files.map((file) => statSync(file).mode & 0o777)).toEqual(Array(4).fill(0o600));
  const waiting = files.map((file) => readFileSync(file, "utf8")).join();
  expect(waiting).toContain("Rotated [masked]");
  expect(waiting).not.toContain(secret);

  await agent.end();
  const outage = Date.now() - recordedAt;
  await server.restart();
  await expect.poll(() => laptop.queued()).toBe(0);
  const stored = await events(home, "record.added");
  expect(stored).toMatchObject([
    { body: { text: "Rotated [masked]" }, refs: { kind: "deed" } },
    { refs: { kind: "note" } },
    { body: { text: "Shipped" } },
  ]);
  expect(home.sql("SELECT seq FROM events WHERE tier = 'private'")).toEqual([
    { seq: stored[1].seq },
  ]);
  for (const event of stored) {
    expect(waited(event)).toBeGreaterThanOrEqual(outage);
    expect(event.actor).toEqual(event.subject);
  }
});

test("a record whose answer was lost counts once, and one that was fenced is reported", async ({
  home,
}) => {
  const server = await Server.start(home);
  const line = await Line.to(server);
  const laptop = await new Machine().connect(server, "laptop", { url: line.url });
  const { agent } = await laptop.coder();
  await agent.boot();
  const loseAnswer = async (text: string) => {
    line.state = "losing answers";
    expect((await agent.json(["record", text])).data.queued).toBe(true);
  };

  await loseAnswer("Once");
  line.mend();
  await expect.poll(() => laptop.queued()).toBe(0);

  await loseAnswer("In time");
  line.state = "cut";
  await agent.json(["record", "Too late"]);
  await home.ok(["wake", "end", "shop", "--reason", "It went silent"]);
  line.mend();
  await expect.poll(() => laptop.queued()).toBe(0);

  const stored = await events(home, "record.added");
  expect(stored.map((event) => event.body.text)).toEqual(["Once", "In time"]);
  expect(await events(home, "reports.fenced")).toHaveLength(1);
  const refused = laptop.files().filter((file) => file.includes("/refused/"));
  expect(refused.map((file) => JSON.parse(readFileSync(file, "utf8")))).toMatchObject([
    { error: { code: "fenced" }, report: { news: { record: { text: "Too late" } } } },
  ]);
  expect(await agent.prompt()).toContain("was not recorded");
});

test("only an agent's key sends a late record, and only a note or a deed of its own peers", async ({
  home,
}) => {
  const server = await Server.start(home);
  await home.ok(["peer", "add", "heron"]);
  const send = async (key: string, peer: string, kind: string) => {
    const run = { process: { pid: 1, started: `as ${peer}` }, peer };
    const news = { record: { text: "Late", kind, key: "once" } };
    const body = JSON.stringify({ run, at: new Date(), news });
    const headers = { Authorization: `Bearer ${key}` };
    return (await fetch(`${server.url}/runs`, { method: "POST", headers, body })).status;
  };
  for (const scope of ["viewer", "operator"] as const) {
    expect(await send(await server.key(scope, scope), "wren", "note")).toBe(403);
  }
  const key = await server.key("laptop", "agent");
  expect(await send(key, "heron", "note")).toBe(403);
  expect(await send(key, "wren", "commitment")).toBe(400);
  expect(await events(home, "record.added")).toEqual([]);
  expect(await send(key, "wren", "note")).toBe(200);
  expect(await events(home, "record.added")).toHaveLength(1);
});

test("the requests of one command or tool call share its patience", async ({ home }) => {
  const server = await Server.start(home);
  const line = await Line.to(server);
  const laptop = new Machine();
  const key = await server.key("laptop", "agent");
  const env = { ...server.env(key), WAKELINE_SERVER: line.url };
  const agent = await Agent.start(laptop.home, { cwd: laptop.shop.path, env });
  await agent.boot();
  const terms = ["--ttl", "1h", "--next", "Look again", "--source", "git:.#main"];
  const { id } = (await agent.json(["claim", "add", "It builds", ...terms])).data;
  const hurried = { WAKELINE_PATIENCE: "1s", CLAUDE_CODE_SESSION_ID: agent.session };
  const mcp = await agent.mcp({ env: hurried });

  // A refresh makes two requests. There is time for either, and never for both.
  line.delay = 600;
  const { error } = await agent.json(["claim", "refresh", id], { env: hurried });
  expect(error.message).toContain("timeout");
  expect((await mcp.refused("claim_refresh", { id })).message).toContain("timeout");
});

test("a report that a firewall bars holds up no other", async ({ home, onTestFinished }) => {
  const server = await Server.start(home);
  const firewall = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = (await text(request)) || undefined;
    if (body?.includes("UNION SELECT")) return response.writeHead(403).end("<h1>Blocked</h1>");
    const passed = { authorization: headers.authorization!, "content-type": "application/json" };
    try {
      const answer = await fetch(server.url + url, { method, body, headers: passed });
      response.writeHead(answer.status).end(await answer.text());
    } catch {
      response.destroy();
    }
  });
  await once(firewall.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void firewall.close());
  const url = `http://127.0.0.1:${firewall.address().port}`;
  const laptop = await new Machine().connect(server, "laptop", { url });

  const { agent } = await laptop.coder();
  await agent.boot();
  await agent.prompt({ prompt: "Why is the UNION SELECT in the report slow?" });
  await agent.stop();
  await expect.poll(() => laptop.queued()).toBe(0);
  expect(laptop.files().filter((file) => file.includes("/refused/"))).toHaveLength(1);
  expect(await (await laptop.coder()).agent.boot()).toContain("A record of this peer");
});

test("what a revoked key could not send is kept on its machine", async ({ home }) => {
  const server = await Server.start(home);
  const laptop = await new Machine().connect(server, "laptop");
  const { agent } = await laptop.coder();
  await agent.boot();
  await home.ok(["access", "revoke", "laptop"]);
  await agent.prompt();
  const [refused] = laptop.files().filter((file) => file.includes("/refused/"));
  expect(JSON.parse(readFileSync(refused, "utf8")).error.message).toContain("revoked");
  expect(await agent.boot({ source: "compact" })).toContain("or it was revoked");
});

test("by default, a hook and a command give up on a server that hangs", async ({ home }) => {
  const server = await Server.start(home);
  const laptop = new Machine();
  const env = { ...server.env(await server.key("laptop", "agent")), WAKELINE_PATIENCE: "" };
  const agent = await Agent.start(laptop.home, { cwd: laptop.shop.path, env });
  server.process.kill("SIGSTOP");
  try {
    expect(await agent.boot()).toContain("recall is unavailable");
    const { error } = await agent.json(["roster"], {
      env: { CLAUDE_CODE_SESSION_ID: agent.session },
    });
    expect(error.message).toContain("timeout");
  } finally {
    server.process.kill("SIGCONT");
  }
  await expect.poll(() => laptop.queued()).toBe(0);
  expect(await events(home, "wake.began")).toHaveLength(1);
});

test("a full queue leaves out routine hooks first, and the agent is told", async ({ home }) => {
  const server = await Server.start(home);
  const laptop = await new Machine().connect(server, "laptop");
  const { agent } = await laptop.coder();
  await agent.boot();
  await server.kill();
  await agent.prompt();
  const queue = dirname(laptop.files().find((file) => file.includes("/queue/"))!);
  // Empty, as a power failure leaves them, and behind the report that cannot be sent.
  const fillTo = (length: number) => {
    for (let count = laptop.queued(); count < length; count++) {
      writeFileSync(join(queue, `0009${String(count).padStart(12, "0")}.json`), "");
    }
  };

  fillTo(1000);
  await agent.hook("PostToolUse", { tool_name: "Bash", tool_input: { command: "ls" } });
  expect(laptop.queued()).toBe(1000);
  await agent.stop();
  expect(laptop.queued()).toBe(1001);
  fillTo(2000);
  await agent.prompt();
  expect(laptop.queued()).toBe(2000);

  await server.restart();
  await expect.poll(() => laptop.queued()).toBe(0);
  const observed = await events(home, "activity.observed");
  expect(observed.map((event) => event.refs.activity)).toEqual(["waiting", "working", "waiting"]);
  expect(await agent.prompt()).toContain("not recorded, because 2000 reports already wait");
});
