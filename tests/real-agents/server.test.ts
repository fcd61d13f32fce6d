// A real agent in a box with no home, whose server and operator are outside it.
import { existsSync } from "node:fs";
import { onTestFinished } from "vitest";
import { sharedBrowser } from "../support/browser.ts";
import { credit } from "../support/coder.ts";
import { Home } from "../support/home.ts";
import { Server } from "../support/server.ts";
import type { Agent } from "./support/agents/agent.ts";
import type { Box } from "./support/box.ts";
import {
  AGENTS,
  claudeCode,
  codex,
  COMMIT_THE_CART,
  commitTo,
  expect,
  gate,
  headless,
  selfViews,
  Terminal,
  test,
} from "./support/index.ts";

const visit = sharedBrowser();
const PATIENCE = { timeout: 60_000, interval: 200 };

async function connectToServer(box: Box, agent: Agent) {
  const home = new Home();
  onTestFinished(() => home.dispose());
  const server = await Server.start(home);
  const url = await box.reach(server.url);
  agent.setUp(box);
  // As long as an agent's own limit for a hook allows, since the machine may be busy.
  const env = { WAKELINE_KEY: await server.key("box", "agent"), WAKELINE_PATIENCE: "2s" };
  await box.run(["wakeline", "connect", agent.harness, "--server", url], { env });
  await agent.trustHooks?.(box);
  return { home, server };
}

for (const agent of AGENTS) {
  test(`${agent.harness} boots from a server, is credited, and is messaged from a browser`, async ({
    box,
  }) => {
    const { home, server } = await connectToServer(box, agent);
    const { page } = await visit(server, await server.key("ada", "operator"));

    const pause = await gate(box);
    const steps = [agent.shell(pause.command), agent.shell(COMMIT_THE_CART)];
    const running = headless(box, agent, [...steps, ...commitTo(agent, "Test the cart")], {
      args: agent.args.allowAll,
    });
    await pause.started();
    await page.locator(".card", { hasText: "shop" }).click();
    await page.getByRole("textbox", { name: /message/i }).fill("Mind the tax");
    await page.getByRole("button", { name: "Send" }).click();
    await expect
      .poll(async () => (await home.ok(["message", "list"])).messages, PATIENCE)
      .toHaveLength(1);
    pause.end();
    const { requests } = await running;

    expect(selfViews(requests[0])).toContain("shop");
    expect(requests.at(-1)).toContain("Mind the tax");
    await expect.poll(() => credit(home), PATIENCE).toEqual({ shop: ["Cart"] });
    expect((await home.ok(["self", "shop"])).text).toContain("Test the cart");
    await expect
      .poll(async () => (await home.ok(["usage"])).total.input, PATIENCE)
      .toBeGreaterThan(0);
    expect(existsSync(box.wakelineHome)).toBe(false);
  });
}

for (const agent of [claudeCode, codex]) {
  test(`a remote ${agent.harness} is woken, shows Escape, and stops when it quits`, async ({
    box,
  }) => {
    const { home } = await connectToServer(box, agent);
    const card = async () => (await home.ok(["roster"])).peers[0];
    const terminal = await Terminal.open(box, agent);
    await terminal.turn();
    const turn = box.model.script();
    await home.ok(["message", "send", "shop", turn.prompt]);
    await terminal.finish(turn);

    const interrupted = await terminal.begin();
    await expect.poll(card, PATIENCE).toMatchObject({ activity: "working" });
    await terminal.interrupt(interrupted);
    await expect.poll(card, PATIENCE).toMatchObject({ activity: "waiting" });
    await terminal.quit();
    await expect.poll(card, PATIENCE).toMatchObject({ state: "dormant" });
  });
}
