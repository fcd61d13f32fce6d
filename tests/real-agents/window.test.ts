// The real window, outside the box, watches the home that a boxed agent writes to.
import { Home } from "../support/home.ts";
import {
  AGENTS,
  claudeCode,
  COMMIT_THE_CART,
  connect,
  describe,
  expect,
  Terminal,
  test,
} from "./support/index.ts";

const CARD = ".card[aria-label=shop]";

test("the README's first steps put a live agent on screen", async ({ box, onTestFinished }) => {
  claudeCode.setUp(box);
  const desk = new Home();
  onTestFinished(() => desk.dispose());
  const env = { HOME: box.home, WAKELINE_HOME: undefined };
  const window = await desk.openWindow({ args: [box.repository], env });
  await window.click("Connect", "[aria-label='Connect your agents']");
  await window.click("Connect", "dialog");
  await window.waitForText("Start Claude Code again");

  const terminal = await Terminal.open(box, claudeCode, []);
  const turn = await terminal.turn();
  await window.waitForText(turn.prompt, CARD);
});

for (const agent of AGENTS) {
  describe(agent.harness, () => {
    test("a run fills its card in the real window", async ({ box, onTestFinished }) => {
      await connect(box, agent);
      const desk = new Home();
      onTestFinished(() => desk.dispose());
      const window = await desk.openWindow({ env: { WAKELINE_HOME: box.wakelineHome } });

      const turn = box.model.script([agent.shell(COMMIT_THE_CART)]);
      turn.hold();
      const run = box.run(agent.headless(turn.prompt, agent.args.allowAll));
      const working = window.waitFor(`${CARD} [data-activity=working]`).finally(turn.release);
      await Promise.all([run, working]);

      await window.waitForText(agent.engine, CARD);
      await window.waitForText(/\b1 (deed|commit)\b/, CARD);
      await window.waitForText("Not running", CARD);
      expect(await window.texts(`${CARD} [data-activity=working]`)).toEqual([]);
    });
  });
}
