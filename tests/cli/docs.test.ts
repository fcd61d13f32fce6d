import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { root } from "../../scripts/lib/run.js";
import { Agent, expect, type Home, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";
import { Machine } from "../support/machine.ts";
import { anchors, Guide, links, pages, read, Terminal } from "../support/manual.ts";

const CART = "Add a cart to the shop";

/** An agent that uses the hooks that `connect` wrote, and has been given a task. */
async function agentAtWork(home: Home, cwd: string, prompt: string) {
  const agent = await Agent.start(home, { cwd, connected: true });
  await agent.boot();
  await agent.prompt({ prompt });
  return agent;
}

test("the README's walk-through does what it says", async ({ home }) => {
  const [, section] = read("README.md").split("## On the command line");
  const blocks = [...section.matchAll(/```sh\n([^`]+)```/g)];
  expect(blocks).toHaveLength(2);
  const repository = home.repository();
  repository.commit();
  const script = blocks.map(([, commands]) => commands).join("");
  const output = await new Terminal(home, repository.path).type(
    `export TMPDIR=${home.root}\n${script}`,
  );
  expect(output).toContain("1 new commit");
  expect(output).toMatch(/Left open\n.*Add a soak test/);
  expect(output).toMatch(/Stale.*I read the plan/);
  expect(output).toContain("The chain holds");
  expect(readdirSync(join(home.env.HOME, ".claude"))).not.toEqual([]);
});

test("the guide to a first team leads to two agents, and a successor that knows the task", async ({
  home,
}) => {
  const shop = project(home, "shop");
  const [guide, terminal] = [new Guide("first-team"), new Terminal(home, shop.path)];
  expect(await guide.step(terminal)).toContain("1 new commit");
  await guide.step(terminal);
  const first = await agentAtWork(home, shop.path, CART);
  await guide.step(terminal);
  await guide.step(terminal);
  await agentAtWork(home, join(home.root, "search"), "Rank search results by date");
  await guide.step(terminal);
  await first.crash();
  await guide.finish(terminal);

  const successor = await Agent.start(home, { cwd: shop.path, connected: true });
  expect(await successor.boot()).toContain(CART);
});

test("the guide to a morning leaves nothing that needs the operator", async ({ home }) => {
  await new Guide("morning-with-ten-agents").finish(new Terminal(home));
  const { items } = await home.ok(["--home", join(home.path, "sample"), "attention"]);
  expect(items).toEqual([]);
});

test("the guide to a rename plays a round, and proves it", async ({ home }) => {
  const [guide, terminal] = [new Guide("review-a-rename"), new Terminal(home)];
  await guide.step(terminal);
  guide.blanks.ROUND = (await guide.step(terminal)).match(/Round (\d+)/)![1];
  await guide.step(terminal);
  await guide.step(terminal);
  await guide.step(terminal);
  guide.blanks["SEQ:HASH"] = (await guide.step(terminal)).trim().split("\n").at(-1)!;
  await guide.finish(terminal);
  expect(existsSync(home.path), "the reader's own home is left alone").toBe(false);
});

test("the guide to a server connects another machine, and revokes its key", async ({ home }) => {
  const laptop = new Machine();
  const [onServer, onLaptop] = [new Terminal(home), new Terminal(laptop.home, laptop.shop.path)];
  const guide = new Guide("team-server");
  const [operatorKey, agentKey] = (await guide.step(onServer)).match(/wl_key\w+/g)!;
  const server = onServer.start(guide.take().commands.replace(":7433", ":0"));
  const [url] = await once(createInterface({ input: server.stdout! }), "line");
  Object.assign(guide.blanks, {
    OPERATOR_KEY: operatorKey,
    AGENT_KEY: agentKey,
    "http://127.0.0.1:7433": url,
  });

  await guide.step(onLaptop);
  const agent = await agentAtWork(laptop.home, laptop.shop.path, CART);
  // A hook that the server was slow to answer is sent again later.
  await expect.poll(async () => (await home.ok(["roster"])).peers[0]?.task).toBe(CART);
  await guide.step(onLaptop);
  await agent.exit();
  await guide.finish(onServer);
});

test("the guide to faults finds a silent agent, frees a peer and restores a backup", async ({
  home,
}) => {
  const shop = project(home, "shop");
  const [guide, terminal] = [
    new Guide("when-something-looks-wrong"),
    new Terminal(home, shop.path),
  ];
  await home.ok(["connect", "claude-code"], { cwd: shop.path });
  await guide.step(terminal);
  await agentAtWork(home, shop.path, CART);
  await guide.finish(terminal);
  expect(readdirSync(join(home.path, "replaced"))).toHaveLength(1);
});

test("every link in the docs leads to a file, and to a heading that it has", () => {
  const broken: string[] = [];
  for (const page of pages()) {
    for (const { path, anchor } of links(page)) {
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(join(root, target))) broken.push(`${page}: ${target}`);
      else if (anchor && !anchors(target).includes(anchor))
        broken.push(`${page}: ${path}#${anchor}`);
    }
  }
  expect(broken).toEqual([]);
});

test("the README links to every page", () => {
  const linked = ["README.md", ...links("README.md").map(({ path }) => path)];
  expect(pages().filter((page) => !linked.includes(page))).toEqual([]);
});
