// Working and waiting on the card, against what the terminal UI is really doing.
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  AGENTS,
  answerOnce,
  connect,
  describe,
  expect,
  expectCard,
  gate,
  Terminal,
  test,
} from "./support/index.ts";

const WORKING = { state: "awake", activity: "working" };
const WAITING = { state: "awake", activity: "waiting" };

for (const agent of AGENTS) {
  const { hooks, backgroundShell } = agent;

  describe(agent.harness, () => {
    test("the card follows a permission prompt and its answer", async ({ box }) => {
      await connect(box, agent);
      const command = await gate(box);
      const terminal = await Terminal.open(box, agent);

      const approved = await terminal.begin([agent.askedShell(command.command)]);
      await expectCard(box, "the model thinks", WORKING);
      approved.release();
      await terminal.waitFor(agent.screens.permission);
      const asking = await expectCard(box, "a permission prompt is up", WAITING);
      if (agent.harness === "claude-code") {
        const source = asking?.activityClaim?.sourceAuthority;
        expect.soft(source, "known only from a hook that is seconds late").not.toMatch(/Notif/);
      }
      await terminal.answer("Enter");
      await command.started();
      await expectCard(box, "the approved command runs", WORKING);
      command.end();
      await terminal.finish(approved);
      await expectCard(box, "the turn is over", {
        ...WAITING,
        wake: { fence: 1, harness: agent.harness },
        engine: expect.stringMatching(agent.engine),
      });

      const declined = await terminal.begin([agent.askedShell("touch declined")]);
      await expectCard(box, "the model thinks again", WORKING);
      declined.release();
      await terminal.waitFor(agent.screens.permission);
      await terminal.answer("Escape");
      await expectCard(box, "after Escape at a permission prompt", WAITING);
    });

    test("the card follows Escape, background work and a kill", async ({ box }) => {
      await connect(box, agent);
      const { allowAll, noDaemon = [] } = agent.args;
      const terminal = await Terminal.open(box, agent, [...allowAll, ...noDaemon]);

      const interrupted = await terminal.begin();
      await expectCard(box, "the model thinks", WORKING);
      await terminal.interrupt(interrupted);
      await expectCard(box, "after Escape during a reply", WAITING);

      if (backgroundShell) {
        const command = await gate(box);
        await terminal.turn([backgroundShell(command.command)]);
        await command.started();
        await expectCard(box, "a command runs on after the turn", WORKING);
        command.end();
        await expectCard(box, "the background command has ended", WAITING);
      }

      await terminal.begin();
      await terminal.kill();
      await expectCard(box, "killed in mid-turn", { state: "lapsed" });
    });

    test("the card follows Escape while a command runs", async ({ box }) => {
      await connect(box, agent);
      const command = await gate(box);
      const terminal = await Terminal.open(box, agent, agent.args.noDaemon);
      const turn = await terminal.begin([agent.askedShell(command.command)]);
      turn.release();
      await terminal.waitFor(agent.screens.permission);
      await terminal.answer("Enter");
      await command.started();
      await expectCard(box, "the command runs", WORKING);
      await terminal.stopCommand();
      await expectCard(box, "after Escape", { waiting: { reason: "interrupted" } });
    });

    if (!hooks) return;

    test("another hook still speaks and answers, beside Wakeline's", async ({ box }) => {
      await connect(box, agent);
      const terminal = await Terminal.open(box, agent, agent.args.noDaemon);
      const note = { hookEventName: hooks.afterTool, additionalContext: "Note in mid-turn" };
      answerOnce(box, hooks.afterTool, { hookSpecificOutput: note });
      answerOnce(box, hooks.endOfTurn, { decision: "block", reason: "Note at the stop" });
      if (hooks.permission) {
        const allow = { hookEventName: hooks.permission, decision: { behavior: "allow" } };
        answerOnce(box, hooks.permission, { hookSpecificOutput: allow });
      }

      const turn = await terminal.begin([agent.askedShell("touch made"), { text: "Made it." }]);
      turn.release();
      if (!hooks.permission) {
        await terminal.waitFor(agent.screens.permission);
        await terminal.answer("Enter");
      }
      await terminal.finish(turn);
      expect.soft(existsSync(join(box.repository, "made")), "the command ran").toBe(true);
      expect.soft(turn.saw("Note in mid-turn"), "a hook spoke in mid-turn").toBe(true);
      expect.soft(turn.saw("Note at the stop"), "a hook prolonged the turn").toBe(true);
      await expectCard(box, "the prolonged turn is over", WAITING);
    });
  });
}
