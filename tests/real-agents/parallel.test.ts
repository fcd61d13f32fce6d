// A model makes two tool calls at once, and one or both need permission.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/until.ts";
import type { Box } from "./support/box.ts";
import {
  claudeCode,
  codex,
  connect,
  expectCard,
  FINISHED,
  gate,
  openCode,
  Terminal,
  test,
} from "./support/index.ts";

/** The task and both requests are kept. */
function bothRequestsHeard(box: Box) {
  return until("both requests to be heard", async () => {
    const { events } = await box.wakeline<{ events: object[] }>("log", "--kind", "excerpt.kept");
    return events.length >= 3;
  });
}

for (const agent of [codex, openCode]) {
  test(`${agent.harness} still asks while the first of two commands runs`, async ({ box }) => {
    await connect(box, agent);
    const terminal = await Terminal.open(box, agent, agent.args.noDaemon);
    const command = (name: string) => `touch ${name} && sh wait.sh`;
    box.write("shop/wait.sh", "until test -e go; do sleep 0.1; done");
    const [one, two] = ["one", "two"].map((name) => agent.askedShell(command(name)));
    const turn = await terminal.begin([agent.together?.(one, two) ?? { ...one, beside: two }]);
    turn.release();
    await terminal.waitFor(agent.screens.permission);
    await bothRequestsHeard(box);

    const hasBegun = (name: string) => existsSync(join(box.repository, name));
    await terminal.approveOne(() => hasBegun("one") || hasBegun("two"));
    await expectCard(box, "the second prompt is up", { waiting: { reason: "permission" } });
    await terminal.answer("Enter");
    await expectCard(box, "both commands run", { activity: "working" });
    box.write("shop/go", "");
    await terminal.finish(turn);
    await expectCard(box, "the turn is over", FINISHED);
  });
}

test("claude-code still asks when a call beside its request returns", async ({ box }) => {
  await connect(box, claudeCode);
  const reading = await gate(box);
  const terminal = await Terminal.open(box, claudeCode);
  const outside = { tool: "Read", args: { file_path: "/etc/hosts" } };
  // It runs only calls that change nothing beside each other.
  const turn = await terminal.begin([{ ...outside, beside: claudeCode.shell("cat gate") }]);
  turn.release();
  await terminal.waitFor(claudeCode.screens.permission);
  await reading.started();
  const asking = { waiting: { reason: "permission", detail: "Read /etc/hosts" } };
  await expectCard(box, "the prompt is up", asking);

  reading.end();
  await until("the command's hook", async () => {
    const { hooks } = await box.wakeline<{ hooks: Record<string, string>[] }>("doctor");
    return hooks.find(({ event }) => event === "PostToolUse")?.lastArrivedAt;
  });
  await expectCard(box, "the command beside it has returned", asking);
  await terminal.answer("Enter");
  await terminal.finish(turn);
  await expectCard(box, "the turn is over", FINISHED);
});
