// The operator's words reach each agent's model, and the window answers a permission request.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Home } from "../support/home.ts";
import { requestsIn } from "../support/permissions.ts";
import { until } from "../support/until.ts";
import type { Box } from "./support/box.ts";
import {
  AGENTS,
  claudeCode,
  codex,
  connect,
  expect,
  expectCard,
  Terminal,
  test,
} from "./support/index.ts";

const options = ["Gross prices", "Net prices"].map((label) => ({ label, description: "" }));
const QUESTION = {
  tool: "AskUserQuestion",
  args: { questions: [{ question: "Which prices?", header: "Tax", options, multiSelect: false }] },
};

const times = (words: string, request: string) => request.split(words).length - 1;

function send(box: Box, text: string) {
  return box.wakeline<{ arrives: string }>("message", "send", "shop", text);
}

for (const agent of AGENTS) {
  test(`${agent.harness} gets a message at its start, in mid-turn and at its end`, async ({
    box,
  }) => {
    await connect(box, agent);
    await box.wakeline("peer", "add", "shop");
    await send(box, "Start with the cart");
    const turn = box.model.script([agent.shell("true")]);
    turn.hold();
    const run = box.run(agent.headless(turn.prompt, agent.args.allowAll), {
      env: { WAKELINE_PEER: "shop" },
    });
    await until("the first request", () => turn.requests.length === 1);
    expect(times("Start with the cart", turn.requests[0])).toBe(1);
    await send(box, "Prices include tax");
    turn.release();
    turn.hold();

    await until("the request after the tool", () => turn.requests.length === 2);
    expect(times("Start with the cart", turn.requests[1])).toBe(1);
    expect(times("Prices include tax", turn.requests[1])).toBe(1);
    await send(box, "One more thing");
    turn.release();
    await run;
    // OpenCode has no way to prolong a turn.
    expect(turn.saw("One more thing")).toBe(agent.harness !== "opencode");
  });
}

for (const agent of [claudeCode, codex]) {
  test(`${agent.harness} is allowed, denied and woken from the window`, async ({
    box,
    onTestFinished,
  }) => {
    await connect(box, agent);
    await box.wakeline("config", "set", "permissions.codex", "true");
    const desk = new Home();
    onTestFinished(() => desk.dispose());
    const [window, terminal] = await Promise.all([
      desk.openWindow({ env: { WAKELINE_HOME: box.wakelineHome } }),
      Terminal.open(box, agent),
    ]);
    const turn = await terminal.begin([
      agent.askedShell("touch allowed"),
      agent.askedShell("touch denied"),
      ...(agent === claudeCode ? [QUESTION, agent.askedShell("touch by-hand")] : []),
    ]);
    turn.release();

    await window.go("/peers/shop");
    await window.waitForText("touch allowed", "[data-live-request]");
    if (agent === claudeCode) await terminal.waitFor(agent.screens.permission);
    await window.click("Allow once");
    await window.waitForText("touch denied", "[data-live-request]");
    await window.click("Deny");
    if (agent === claudeCode) {
      await window.click("Gross prices", "[data-live-request]");
      await window.type("In your own words", "but not for gifts");
      await window.click("Send answer");
      await until("the reply", () => turn.saw("Gross prices, but not for gifts"));
      await window.waitForText("touch by-hand", "[data-live-request]");
      await terminal.answer("Enter");
      await requestsIn(window, 0);
    }
    await terminal.finish(turn);
    const made = ["allowed", "denied"].filter((file) => existsSync(join(box.repository, file)));
    expect(made).toEqual(["allowed"]);

    if (agent === claudeCode) {
      await window.type("Message", "Now add the tax");
      await window.click("Send");
    } else {
      // Its sender wakes Codex, and the window is outside the box.
      expect((await send(box, "Now add the tax")).arrives).toBe("now");
    }
    await until("the message to reach the model", () => turn.saw("Now add the tax"));
    await window.waitForText("Delivered", "[data-message]");
    expect(await box.wakeline("peer", "show", "shop")).toMatchObject({ task: turn.prompt });
  });
}

test("a Claude Code that has had no prompt yet is woken", async ({ box }) => {
  await connect(box, claudeCode);
  const terminal = await Terminal.open(box, claudeCode);
  await expectCard(box, "it has started", { activity: "waiting" });
  const turn = box.model.script();
  await send(box, turn.prompt);
  await terminal.finish(turn);
});
