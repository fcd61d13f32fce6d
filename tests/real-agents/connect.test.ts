// What the real programs make of the settings that `connect` writes.
import { join } from "node:path";
import {
  AGENTS,
  commitTo,
  connect,
  describe,
  expect,
  expectCards,
  headless,
  selfViews,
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

    test("a work tree from `git worktree add` is connected, with no leave to run a check", async ({ box }) => {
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
