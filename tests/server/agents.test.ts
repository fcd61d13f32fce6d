// Agents on other machines, which report to a server and have no home.
import { existsSync, readFileSync, renameSync, statSync } from "node:fs";
import { credit } from "../support/coder.ts";
import { traces } from "../support/erasure.ts";
import { Agent, expect, type Home, Mcp, test } from "../support/index.ts";
import { Lane, lines, project } from "../support/lanes.ts";
import { claims, Machine } from "../support/machine.ts";
import { Server } from "../support/server.ts";
import { answers, ClaudeLog } from "../support/session-logs.ts";

const card = (home: Home, peer = "shop") => home.ok(["peer", "show", peer]);

test("a connected machine's agent has a card, a self-view, messages, credit, claims and usage", async ({
  home,
}) => {
  await home.ok(["config", "set", "keep_text", "true"]);
  const server = await Server.start(home);
  const laptop = await new Machine().connect(server, "laptop");
  laptop.shop.branch("cart");
  const coder = await laptop.coder();
  const { agent } = coder;
  const log = new ClaudeLog(laptop.home, agent.session, laptop.shop.path);
  const common = { transcript_path: log.path };

  expect(await agent.boot({ ...common, model: "claude-opus-4-6" })).toContain(
    "A record of this peer",
  );
  await agent.prompt({ ...common, prompt: "Add a cart to the shop" });
  expect(await card(home)).toMatchObject({
    state: "awake",
    activity: "working",
    task: "Add a cart to the shop",
    engine: "claude-opus-4-6",
    wake: { branch: "cart", worktree: null, folderElsewhere: `laptop:${laptop.shop.path}` },
  });

  await home.ok(["message", "send", "shop", "Mind the tax"]);
  const ls = { tool_name: "Bash", tool_input: { command: "ls" } };
  expect(await agent.hook("PostToolUse", ls)).toContain('your operator: "Mind the tax"');
  expect(await agent.hook("PostToolUse", ls)).toBeUndefined();

  await coder.commit("Add the cart");
  await coder.shell("git commit -q --amend -m 'Add the whole cart' && echo draft > notes.txt");
  expect(
    (await agent.json(["record", "Test the cart", "--kind", "commitment"])).error,
  ).toBeUndefined();
  const mcp = await agent.mcp({ args: ["mcp", "--server", server.url] });
  await mcp.ok("record", { text: "Prices are in cents", kind: "note", private: true });
  expect((await mcp.ok("self_view")).text).toMatch(/Test the cart[^]*Prices are in cents/);
  log.answer("first").answer("second");
  await agent.stop({ ...common, last_assistant_message: "The cart is in." });

  await expect.poll(() => credit(home)).toEqual({ shop: ["Add the whole cart"] });
  await expect.poll(async () => (await home.ok(["usage"])).total).toMatchObject(answers(2));
  await expect
    .poll(() => claims(home, "shop"))
    .toEqual([
      "1 uncommitted file",
      "cart is 1 commit ahead of main",
      "cart merges cleanly into main",
    ]);
  for (const claim of (await home.ok(["claim", "list"])).claims) {
    expect(claim).toMatchObject({
      state: "fresh",
      sourceAuthority: expect.stringMatching(/ on laptop$/),
    });
  }

  await agent.end();
  await agent.exit();
  await expect
    .poll(() => laptop.files().filter((file) => file.includes("process.json")))
    .toEqual([]);
  expect((await card(home)).state).toBe("dormant");
  const next = await laptop.coder();
  expect(await next.agent.boot()).toMatch(/Add a cart to the shop[^]*Test the cart/);
  expect((await home.ok(["roster"])).peers.map((peer) => peer.name)).toEqual(["shop"]);

  expect(existsSync(laptop.home.path)).toBe(false);
  expect(laptop.files().filter((file) => file.includes("trail"))).toEqual([]);
  await home.ok(["verify"]);
});

test("connect takes only an agent's key, keeps it out of the repository, and undoes it all", async ({
  home,
}) => {
  await home.ok(["config", "set", "keep_text", "true"]);
  const server = await Server.start(home);
  const laptop = new Machine();
  const cwd = laptop.shop.path;
  const connect = ["connect", "claude-code", "--server", server.url];
  for (const scope of ["operator", "viewer"] as const) {
    const env = { WAKELINE_KEY: await server.key(scope, scope) };
    expect((await laptop.home.refused(connect, { cwd, env })).message).toContain(
      "only an agent's key",
    );
  }

  await laptop.connect(server, "laptop", { args: ["--no-text", "--peer", "heron"] });
  const keyFile = laptop.files().find((file) => file.endsWith("server.json"))!;
  expect(statSync(keyFile).mode & 0o077).toBe(0);
  expect(laptop.shop.git("status", "--porcelain", "--ignored")).toBe("");
  const { key } = JSON.parse(readFileSync(keyFile, "utf8"));
  expect(readFileSync(`${laptop.home.env.HOME}/.claude/settings.json`, "utf8")).not.toContain(key);

  const { agent } = await laptop.coder();
  await agent.boot();
  await agent.prompt({ prompt: "Reticulate the splines" });
  expect(await card(home, "heron")).toMatchObject({ activity: "working", task: null });
  expect(traces(home, ["Reticulate"])).toEqual([]);
  expect((await laptop.home.ok(["roster"], { cwd })).peers).toHaveLength(1);
  expect((await laptop.home.refused(["acknowledge", "--all"], { cwd })).code).toBe("denied");

  await laptop.home.ok(["connect", "claude-code", "--undo"], { cwd });
  expect(existsSync(keyFile)).toBe(false);
  expect((await laptop.home.ok(["roster"], { cwd })).peers).toEqual([]);
});

test("each run has a peer of its key's, and a crash frees it", async ({ home }) => {
  const server = await Server.start(home);
  await home.ok(["peer", "add", "heron"]);
  const box = new Machine();
  const env = server.env(await server.key("box", "agent"));
  const start = (...args: string[]) => Agent.start(box.home, { cwd: box.shop.path, env, args });

  expect(await (await start("--peer", "heron")).boot()).toContain('cannot act as "heron"');
  const [first, second, copy] = [await start(), await start(), await start("--peer", "shop")];
  await first.boot();
  await second.boot();
  expect(await copy.boot()).toContain("this run is read-only");
  expect((await copy.json(["record", "Mine"])).error.code).toBe("denied");
  const awake = async () => {
    const { peers } = await home.ok(["roster"]);
    return peers
      .filter((peer) => peer.state === "awake")
      .map((peer) => peer.name)
      .sort();
  };
  expect(await awake()).toEqual(["shop", "shop-2"]);

  await first.prompt();
  await first.crash();
  await expect.poll(async () => (await card(home)).state).toBe("lapsed");
  await (await start()).boot();
  expect(await card(home)).toMatchObject({ state: "awake", wake: { fence: 2 } });
});

test("overlaps are found between clones on two machines, and with the server's own", async ({
  home,
}) => {
  const server = await Server.start(home);
  const origin = project(home);
  const edit = async (name: string, line: number) => {
    const machine = new Machine(origin);
    await machine.connect(server, name, { args: ["--peer", name] });
    const { agent } = await machine.coder();
    await agent.boot();
    machine.shop.write({ "shared.txt": lines({ [line]: name }) });
    await agent.stop();
    await expect.poll(() => claims(home, name)).toContain("1 uncommitted file");
    return { machine, agent };
  };
  const overlaps = async (peer: string) =>
    (await claims(home, peer)).filter((text) => text.startsWith("Overlaps"));

  const north = await edit("north", 1);
  await edit("south", 9);
  expect(await overlaps("north")).toEqual(["Overlaps with south in shared.txt"]);
  expect((await home.ok(["repository", "list"])).repositories).toMatchObject([{ locations: [] }]);

  const local = await Lane.open(home, "local", origin.worktree("local"));
  local.tree.write({ "shared.txt": lines({ 18: "local" }) });
  await local.survey();
  expect(await overlaps("local")).toHaveLength(2);

  north.machine.shop.git("checkout", "--", ".");
  await north.agent.stop();
  await expect.poll(() => overlaps("south")).toEqual(["Overlaps with local in shared.txt"]);
});

test("a claim's source is read on its own machine, and a change there makes it stale", async ({
  home,
}) => {
  const server = await Server.start(home);
  const laptop = await new Machine().connect(server, "laptop");
  const { agent } = await laptop.coder();
  await agent.boot();
  const terms = ["--ttl", "1h", "--next", "Look again"];
  const { data: made } = await agent.json([
    "claim",
    "add",
    "It builds",
    ...terms,
    "--source",
    "git:.#main",
  ]);
  expect(made).toMatchObject({
    state: "fresh",
    sourceAuthority: `git:${laptop.shop.path}#main on laptop`,
  });
  const state = async () =>
    (await home.ok(["claim", "list", "--all"])).claims.find(({ id }) => id === made.id);

  laptop.shop.commit();
  await agent.stop();
  await expect
    .poll(state)
    .toMatchObject({ state: "stale", reason: expect.stringContaining("main moved") });
  const mcp = await agent.mcp({ args: ["mcp", "--server", server.url] });
  await mcp.ok("claim_refresh", { id: made.id });
  expect((await state()).state).toBe("fresh");

  const source = { type: "merge", repository: "/", base: "main", branch: "cart" };
  const readElsewhere = {
    source,
    reading: { saw: "clean", fingerprint: "a..b", contradicts: false },
  };
  const forged = {
    text: "It merges",
    ttl: "1h",
    next: "Merge",
    class: "merge-eligibility",
    readElsewhere,
  };
  expect((await mcp.ok("claim_add", forged)).state).toBe("unverified");
  const local = await Mcp.start(home, ["--peer", "wren"]);
  expect((await local.refused("claim_add", forged)).code).toBe("denied");
  await local.close();
  const check = await agent.json([
    "claim",
    "add",
    "Tests pass",
    ...terms,
    "--source",
    "check:tests",
  ]);
  expect(check.error.message).toContain("local only");
});

test("the server reads no path that a machine names, even one that it could", async ({ home }) => {
  const server = await Server.start(home);
  const laptop = await new Machine().connect(server, "laptop");
  const { agent } = await laptop.coder();
  await agent.boot();
  laptop.shop.write({ "notes.txt": "draft" });
  await agent.end();
  await agent.exit();
  await expect
    .poll(() => laptop.files().filter((file) => file.includes("process.json")))
    .toEqual([]);

  // A local work tree that went would close its claims at the next read.
  renameSync(laptop.shop.path, `${laptop.shop.path}-moved`);
  const [claim] = (await home.ok(["claim", "list"])).claims;
  expect(claim).toMatchObject({ text: "1 uncommitted file", state: "fresh" });
  expect((await home.refused(["claim", "refresh", claim.id])).message).toContain("only laptop can");
  expect((await home.refused(["survey", "shop"])).code).toBe("not_found");
});
