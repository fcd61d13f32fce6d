// What a person types beside a turn. These two agents tell of a prompt as soon as it is typed.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/until.ts";
import {
  claudeCode,
  COMMIT_THE_CART,
  connect,
  describe,
  expectCard,
  FINISHED,
  gate,
  openCode,
  Terminal,
  test,
} from "./support/index.ts";

for (const agent of [claudeCode, openCode]) {
  describe(agent.harness, () => {
    test("a prompt that is typed ahead keeps the card working", async ({ box }) => {
      await connect(box, agent);
      const terminal = await Terminal.open(box, agent);
      const first = await terminal.begin();
      const second = await terminal.typeAhead();
      first.release();
      await until("the model to get the second prompt", () => second.requests.length > 0);
      await expectCard(box, "the model thinks about it", { activity: "working" });
      await terminal.finish(second);
      await expectCard(box, "both are answered", { ...FINISHED, lastSaid: second.lastWords });
    });

    test("a script's commit is the run's, though a prompt is typed meanwhile", async ({ box }) => {
      await connect(box, agent);
      const pause = await gate(box);
      box.write("shop/release.sh", `${COMMIT_THE_CART} && ${pause.command}`);
      const terminal = await Terminal.open(box, agent);
      (await terminal.begin([agent.askedShell("sh release.sh")])).release();
      await terminal.waitFor(agent.screens.permission);
      await terminal.answer("Enter");
      await pause.started();
      const second = await terminal.typeAhead();
      pause.end();
      await terminal.finish(second);
      await expectCard(box, "the turn is over", { ...FINISHED, deeds: 1 });
    });

    test("a commit after `!` is the person's", async ({ box }) => {
      await connect(box, agent);
      const terminal = await Terminal.open(box, agent);
      await terminal.turn();
      await expectCard(box, "the first turn is over", FINISHED);
      const isDone = () => existsSync(join(box.repository, "done"));
      await terminal.runOwn(`${COMMIT_THE_CART} && touch done`, isDone);
      await terminal.turn();
      await box.wakeline("survey", "shop");
      await expectCard(box, "the next turn is over", { ...FINISHED, deeds: 0 });
    });
  });
}
