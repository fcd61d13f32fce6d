// Connecting to a server and undoing that, on a machine that has other connections too.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { boot, connect, filesBelow, project } from "../support/connecting.ts";
import { traces } from "../support/erasure.ts";
import { expect, type Home, test } from "../support/index.ts";
import { claims, Machine } from "../support/machine.ts";
import { countEvents, team } from "../support/runs.ts";
import { Server } from "../support/server.ts";
import { personalServer } from "../support/settings.ts";

const keys = (machine: Machine) => machine.files().filter((file) => file.endsWith("server.json"));

async function notes(home: Home) {
  const { events } = await home.ok(["log", "--kind", "record.added"]);
  return events.map((event) => event.body.text);
}

test.for(["the last connection", "one of two"])(
  "undoing %s ends all that a running agent sends",
  async (which, { home }) => {
    const server = await Server.start(home);
    const laptop = await new Machine().connect(server, "laptop");
    const { shop } = laptop;
    if (which === "one of two") {
      await connect(
        laptop.home,
        project(laptop.home, undefined, "blog"),
        "claude-code",
        "--server",
        server.url,
      );
    }
    shop.branch("cart");
    shop.commit();
    const { agent } = await laptop.coder();
    await agent.boot();
    const mcp = await agent.mcp(personalServer(laptop.home, "claude-code"));
    await expect.poll(() => claims(home, "shop")).toContain("cart is 1 commit ahead of main");

    await server.kill();
    await mcp.ok("record", { text: "Queued before", kind: "note" });
    const { next } = await connect(laptop.home, shop, "claude-code", "--undo");
    expect(next.join()).toContain("1 report still waited");
    expect(laptop.files().filter((file) => file.includes("/refused/"))).toHaveLength(1);
    await server.restart();

    shop.branch("confidential");
    shop.commit();
    expect((await mcp.refused("record", { text: "After" })).code).toBe("denied");
    await agent.crash();
    await laptop.couriersDone();
    expect(traces(home, ["confidential"])).toEqual([]);
    expect(await notes(home)).toEqual([]);
  },
);

test.for(["the home", "the server"])(
  "a no to excerpts that %s was given outlasts a later connect",
  async (told, { home }) => {
    await home.ok(["config", "set", "keep_text", "true"]);
    const server = await Server.start(home);
    const laptop = new Machine();
    if (told === "the home") {
      await connect(laptop.home, laptop.shop, "claude-code", "--no-text");
    } else {
      await laptop.connect(server, "before", { args: ["--no-text"] });
      await connect(laptop.home, laptop.shop, "claude-code", "--undo");
    }
    await laptop.connect(server, "laptop");
    const agent = await boot(laptop.home, laptop.shop);
    await agent.prompt({ prompt: "Reticulate the splines" });
    expect(await team(home)).toEqual({ shop: "working" });
    expect(traces(home, ["Reticulate"])).toEqual([]);

    rmSync(laptop.files().find((file) => file.endsWith("no-text"))!);
    await agent.prompt({ prompt: "Add a cart to the shop" });
    expect(countEvents(home, "excerpt.kept")).toBe(1);
  },
);

test("two agents of one repository each keep to their own connection", async ({ home }) => {
  const server = await Server.start(home);
  const laptop = new Machine();
  const { shop } = laptop;
  const env = { WAKELINE_KEY: await server.key("laptop", "agent") };
  await laptop.home.ok(["connect", "codex", "--server", server.url], { cwd: shop.path, env });
  await connect(laptop.home, shop, "claude-code");

  const claude = await boot(laptop.home, shop);
  const codex = await boot(laptop.home, shop, { harness: "codex" });
  await claude.json(["record", "By its process"]);
  await claude.json(["record", "By its session"], {
    env: { CLAUDE_CODE_SESSION_ID: claude.session },
  });
  await codex.json(["record", "From Codex"]);
  expect(await notes(laptop.home)).toEqual(["By its session", "By its process"]);
  expect(await notes(home)).toEqual(["From Codex"]);

  await connect(laptop.home, shop, "claude-code", "--undo");
  expect((await boot(laptop.home, shop)).told).toBeUndefined();
  expect(keys(laptop)).toHaveLength(1);
});

test("the last undo gives the settings back, whichever connection first changed them", async ({
  home,
}) => {
  const laptop = new Machine();
  const settings = join(laptop.home.env.HOME, ".claude");
  laptop.home.file("user/.claude/settings.json", "{}\n");
  const blog = project(laptop.home, undefined, "blog");
  await laptop.connect(await Server.start(home), "laptop");
  await connect(laptop.home, blog, "claude-code");

  await connect(laptop.home, laptop.shop, "claude-code", "--undo");
  expect(keys(laptop)).toEqual([]);
  await connect(laptop.home, blog, "claude-code", "--undo");
  expect(filesBelow(settings)).toEqual({ "settings.json": "{}\n" });
});

test.for(["a repository", "a plain folder"])(
  "a new connection of %s replaces the one before",
  async (kind, { home }) => {
    const server = await Server.start(home);
    const laptop = new Machine();
    const folder =
      kind === "a repository" ? laptop.shop : { path: laptop.home.folder("plain/shop") };
    laptop.home.file("user/.claude/settings.json", "{}\n");
    const env = { WAKELINE_KEY: await server.key("laptop", "agent") };
    const toServer = () =>
      laptop.home.ok(["connect", "claude-code", "--server", server.url], { cwd: folder.path, env });
    await toServer();
    await connect(laptop.home, folder, "claude-code", "--home", laptop.home.path);
    expect(keys(laptop)).toEqual([]);

    expect((await toServer()).next.join()).toContain("replaces its connection");
    await boot(laptop.home, folder);
    expect(await team(home)).toEqual({ shop: "waiting" });
    await connect(laptop.home, folder, "claude-code", "--undo");
    expect(filesBelow(join(laptop.home.env.HOME, ".claude"))).toEqual({ "settings.json": "{}\n" });
  },
);
