// What the real programs make of the settings that `connect` writes.
import { join } from "node:path";
import {
  AGENTS,
  codex,
  commitTo,
  connect,
  describe,
  expect,
  expectCards,
  gemini,
  headless,
  openCode,
  selfViews,
  Terminal,
  test,
} from "./support/index.ts";

const SOAK = "Add a soak test";

for (const agent of AGENTS) {
  describe(agent.harness, () => {
    test("a run in a repository that is not connected leaves no trace", async ({ box }) => {
      await connect(box, agent);
      // The folder that the agent trusts now holds another repository.
      await box.run(["mv", "shop/.git", "moved.git"], { cwd: box.home });
      await box.shell("git init -qb main && git add . && git commit -qm Other");
      const record = () => box.shell(`cd ${box.wakelineHome} && find . -type f | xargs cksum`);
      const before = await record();

      const turn = await headless(box, agent, []);
      expect(selfViews(turn.requests[0])).toBe("");
      expect(turn.saw("self_view"), "a tool is offered").toBe(false);
      expect(await record()).toBe(before);
    });

    test("a work tree from `git worktree add` is connected, with no leave to run a check", async ({
      box,
    }) => {
      await connect(box, agent);
      await box.shell("git worktree add -q side && echo side >>.git/info/exclude");
      const cwd = join(box.repository, "side");
      const steps = [...commitTo(agent, SOAK), ...agent.mcp("claim_refresh", { id: "c999" })];
      const turn = await headless(box, agent, steps, { cwd });
      expect(selfViews(turn.requests[0])).toContain("side");
      expect(turn.saw("wakeline.record/v1")).toBe(true);
      expect(turn.saw("there is no claim c999"), "`claim_refresh` ran").toBe(!agent.guardsMcp);
    });

    test("committed and personal settings together count once", async ({ box }) => {
      await box.wakeline("connect", agent.harness, "--shared");
      await box.shell("git add . && git commit -qm Share");
      await connect(box, agent);
      const turn = await headless(box, agent, commitTo(agent, SOAK));
      expect(selfViews(turn.requests[0]).match(/Called “shop”/g)).toHaveLength(1);
      expect(turn.saw("wakeline.record/v1")).toBe(true);
      await expectCards(box, "the run ended", [{ state: "dormant", wake: { fence: 1 } }]);
      const { boots } = await box.wakeline<{ boots: object[] }>("boots", "shop");
      expect(boots).toHaveLength(1);
    });
  });
}

test("Gemini CLI reports no fault in a folder that is not connected", async ({ box }) => {
  await connect(box, gemini);
  await box.run(["mv", "shop/.git", "moved.git"], { cwd: box.home });
  const turn = box.model.script([]);
  const printed = await box.run([
    "sh",
    "-c",
    `"$@" 2>&1`,
    "sh",
    ...gemini.headless(turn.prompt, []),
  ]);
  expect(printed).toContain(turn.lastWords);
  expect(printed).not.toContain("MCP");
});

test("Codex's daemon keeps a connected and an unconnected folder apart", async ({ box }) => {
  await connect(box, codex);
  const other = join(box.home, "other");
  await box.shell(`git init -q ${other}`);
  await box.shell(
    `printf '\n[projects."${other}"]\ntrust_level = "trusted"\n' >>~/.codex/config.toml`,
  );

  const outside = await Terminal.open(box, codex, [], { cwd: other });
  await outside.turn();
  const inside = await Terminal.open(box, codex);
  expect((await inside.turn(commitTo(codex, SOAK))).saw("wakeline.record/v1")).toBe(true);
  expect((await outside.turn(commitTo(codex, SOAK))).saw("wakeline.record/v1")).toBe(false);
  await expectCards(box, "one run is connected", [{ name: "shop" }]);
});

test("OpenCode's plugin reports a question, and names a subagent's conversation", async ({
  box,
}) => {
  await connect(box, openCode);
  // It asks for no permission here, so the prompt to answer is the question.
  const screens = { ...openCode.screens, permission: /esc dismiss/ };
  const terminal = await Terminal.open(box, { ...openCode, terminal: ["opencode"], screens });
  const note = (file: string) => openCode.shell(`echo $WAKELINE_SESSION >${file}`);
  const options = [{ label: "Euros", description: "EUR" }];
  const questions = [{ question: "Which money?", header: "Money", options }];
  const steps = [note("main"), { tool: "question", args: { questions } }];
  const turn = await terminal.begin(steps);
  turn.release();
  await terminal.waitFor(screens.permission);
  await expectCards(box, "a question is up", [{ activity: "waiting" }]);
  await terminal.answer("Enter");
  await terminal.finish(turn);

  const errand = { description: "Look", prompt: "", subagent_type: "general" };
  const delegated = await terminal.begin([{ tool: "task", args: errand }]);
  const subagent = box.model.script([note("sub")]);
  errand.prompt = subagent.prompt;
  // The parent's next request quotes the errand, so the model takes it for the subagent's turn.
  delegated.release();
  await terminal.waitFor(subagent.lastWords);
  expect(selfViews(subagent.requests[0]), "the subagent's context").toBe("");
  const [main, sub] = (await box.shell("cat main sub")).split("\n");
  expect([main, sub]).toEqual([expect.stringMatching(/^ses_/), main]);
  await expectCards(box, "the turn is over", [{ name: "shop", activity: "waiting" }]);
});
