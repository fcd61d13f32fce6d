// A server that is down, or cannot be reached. tests/network has real partitions.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { credit } from "../support/coder.ts";
import { Agent, expect, type Home, test } from "../support/index.ts";
import { Line, Machine } from "../support/machine.ts";
import { Server } from "../support/server.ts";

async function events(home: Home, kind: string) {
  return (await home.ok(["log", "--kind", kind])).events.reverse();
}

test("what a run did while the server was down arrives once, in order, with its own times", async ({
  home,
}) => {
  const server = await Server.start(home);
  const laptop = await new Machine().connect(server, "laptop");
  await server.kill();

  const coder = await laptop.coder();
  expect(await coder.agent.boot()).toContain("recall is unavailable");
  await coder.agent.prompt();
  await coder.commit("Add the cart");
  expect((await coder.agent.json(["record", "Done"])).error.code).toBe("unavailable");
  await coder.agent.stop();
  expect(laptop.queued()).toBe(4);

  const restartedAt = new Date().toISOString();
  await server.restart();
  await expect.poll(() => credit(home)).toEqual({ shop: ["Add the cart"] });
  const observed = await events(home, "activity.observed");
  expect(observed.map((event) => event.refs.activity)).toEqual(["waiting", "working", "waiting"]);
  for (const event of [...observed, ...(await events(home, "wake.began"))]) {
    expect(event.at < restartedAt && restartedAt < event.recordedAt, event.kind).toBe(true);
  }
  expect(await coder.agent.prompt()).toContain("A record of this peer");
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
  expect(await events(home, "reports.fenced")).toMatchObject([{ refs: { fence: 1 } }]);
  expect(await events(home, "activity.observed")).toHaveLength(1);
  expect(await coder.agent.prompt()).toContain("this run is read-only");
  expect((await coder.agent.json(["record", "Mine"])).error.code).toBe("fenced");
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
      writeFileSync(join(queue, `9${count}.json`), "");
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
