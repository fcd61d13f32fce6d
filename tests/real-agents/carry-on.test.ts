// What a card says of a real agent's work, and what its successor is told after it was killed.
import {
  AGENTS,
  connect,
  describe,
  expect,
  expectCard,
  gate,
  headless,
  selfViews,
  Terminal,
  test,
} from "./support/index.ts";

const QUESTION = "Should prices include tax?";
const REMARK = "The cart is in, and the prices are next.";

for (const agent of AGENTS) {
  const alone = [...agent.args.allowAll, ...(agent.args.noDaemon ?? [])];

  describe(agent.harness, () => {
    test("the successor of a killed agent has its task, stopping point and question", async ({
      box,
    }) => {
      await connect(box, agent);
      const terminal = await Terminal.open(box, agent, agent.args.noDaemon);
      const work = { ...agent.askedShell("touch cart.js"), text: REMARK };
      const turn = await terminal.begin([work, agent.ask(QUESTION)]);
      turn.release();
      await terminal.waitFor(agent.screens.permission);
      const request = { reason: "permission", detail: "touch cart.js" };
      await expectCard(box, "it asks for leave", { task: turn.prompt, waiting: request });
      await terminal.answer("Enter");
      const waiting = { reason: "question", detail: expect.stringContaining(QUESTION) };
      await expectCard(box, "it asks its question", { waiting });
      await terminal.kill();
      await expectCard(box, "it was killed", { state: "lapsed" });

      const next = await headless(box, agent, []);
      const view = selfViews(next.requests[0]);
      expect.soft(view, "the task").toMatch(/The task in hand\n- Asked on .*\[turn 1\]/);
      expect.soft(view, "the ending").toContain("That run crashed");
      expect.soft(view, "the question").toContain(`still unanswered: “${QUESTION}`);
      expect.soft(view, "the last step").toContain("Its last steps: “Ran touch cart.js”");
      // Codex has no tool for a question by default, so the question is the last that it said.
      if (agent.harness !== "codex") expect.soft(view, "its last words").toContain(REMARK);
    });

    test("the card tells a running command, an error, Escape and a finished turn", async ({
      box,
    }) => {
      await connect(box, agent);
      const command = await gate(box);
      const terminal = await Terminal.open(box, agent, alone);

      // Claude Code tries again in other ways.
      const refusals = Array.from({ length: 5 }, () => ({ error: "No credit" }));
      const failing = await terminal.begin([agent.shell(command.command), ...refusals]);
      failing.release();
      if (agent.harness === "opencode") {
        await terminal.waitFor(agent.screens.permission);
        await terminal.answer("Enter");
      }
      await command.started();
      await expectCard(box, "a command runs", { doing: { text: `Running ${command.command}` } });
      command.end();
      const error = { reason: "error", detail: expect.stringContaining("No credit") };
      await expectCard(box, "the model refused", { waiting: error });

      await terminal.interrupt(await terminal.begin());
      await expectCard(box, "after Escape", { waiting: { reason: "interrupted" } });

      const { lastWords } = await terminal.turn();
      await expectCard(box, "it is done", { waiting: { reason: "finished" }, lastSaid: lastWords });
    });
  });
}
