// One prompt and no terminal, wherever people start an agent.
import { join } from "node:path";
import {
  AGENTS,
  COMMIT_THE_CART,
  commitTo,
  connect,
  describe,
  expect,
  expectCard,
  expectCards,
  headless,
  selfViews,
  test,
} from "./support/index.ts";

const SOAK = "Add a soak test";
/** Only a receipt of the tool holds this, so a request that does proves that the call was served. */
const RECORDED = "wakeline.record/v1";

for (const agent of AGENTS) {
  const { allowAll, resume, worktree } = agent.args;

  describe(agent.harness, () => {
    test("a headless run fills its card, and resumes as the same peer", async ({ box }) => {
      await connect(box, agent);
      expect.soft(await box.shell("git status --porcelain"), "changes made by connect").toBe("");

      const steps = [...commitTo(agent, SOAK), agent.shell(COMMIT_THE_CART)];
      const first = await headless(box, agent, steps, { args: allowAll });
      expect.soft(selfViews(first.requests[0]), "the view at the start").toContain("shop");
      await expectCard(box, "hooks and MCP shared one wake, which ended at exit", {
        state: "dormant",
        wake: { fence: 1, harness: agent.harness },
        engine: expect.stringMatching(agent.engine),
        deeds: 1,
      });

      // This run is given no leave, so it has only what `connect` allowed.
      const calls = [...agent.mcp("roster", {}), ...agent.mcp("claim_refresh", { id: "c999" })];
      const resumed = await headless(box, agent, calls, { args: resume });
      expect(resumed.saw(first.lastWords), "the conversation goes on").toBe(true);
      expect.soft(selfViews(resumed.requests[0]), "the view on resume").toContain(SOAK);
      expect.soft(resumed.saw("wakeline.roster/v1"), "a tool that reads is allowed").toBe(true);
      expect.soft(resumed.saw("firstSeenAt"), "the model got the whole receipt").toBe(false);
      // A resumed Codex keeps the leave of its first run. connect.test.ts asks a fresh one.
      if (agent.guardsMcp && agent.harness !== "codex") {
        const served = resumed.saw("there is no claim c999");
        expect.soft(served, "a tool that can run a check is allowed").toBe(false);
      }
      await expectCard(box, "the resumed run ended", { state: "dormant" });
    });

    test("a run in a subfolder is the work tree's peer, and may record", async ({ box }) => {
      await connect(box, agent);
      const cwd = join(box.repository, "src");
      const turn = await headless(box, agent, commitTo(agent, SOAK), { cwd });
      expect.soft(selfViews(turn.requests[0]), "the view at the start").toContain("shop");
      expect.soft(turn.saw(RECORDED), "`record` is allowed").toBe(true);
      await expectCard(box, "the run ended", {
        state: "dormant",
        wake: { fence: 1, harness: agent.harness },
      });
    });

    if (!worktree) return;

    test("a run in a work tree of its own making is connected", async ({ box }) => {
      await connect(box, agent);
      const steps = [...commitTo(agent, SOAK), agent.shell(COMMIT_THE_CART)];
      const turn = await headless(box, agent, steps, { args: [...worktree, ...allowAll] });
      const onMain = await box.shell("git log --format=%s main");
      expect(onMain, "it worked in another tree").not.toContain("Cart");
      expect.soft(selfViews(turn.requests[0]), "the view at the start").not.toBe("");
      expect.soft(turn.saw(RECORDED), "the MCP server is there").toBe(true);
      await expectCards(box, "the run ended", [{ state: "dormant", wake: { fence: 1 }, deeds: 1 }]);
    });
  });
}
