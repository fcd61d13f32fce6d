// What is read from the logs that the agents really write.
import {
  AGENTS,
  COMMIT_THE_CART,
  connect,
  describe,
  expect,
  headless,
  test,
} from "./support/index.ts";

interface Report {
  total: object;
  rows: object[];
  partial: boolean;
}

/** The scripted model reports 1,000 tokens in and 20 out for each of a turn's two replies. */
const ONE_TURN = { input: 2000, cacheRead: 0, cacheWrite: 0, output: 40, runs: 1 };

for (const agent of AGENTS) {
  describe(agent.harness, () => {
    test("a turn's tokens are counted live, and an import finds them with its task and commit", async ({
      box,
    }) => {
      await connect(box, agent);
      const turn = await headless(box, agent, [agent.shell(COMMIT_THE_CART)], {
        args: agent.args.allowAll,
      });
      const expected = { total: ONE_TURN, rows: [{ key: "shop" }], partial: false };
      const live = () => box.wakeline<Report>("usage");
      await expect.poll(live, { timeout: 15_000 }).toMatchObject(expected);
      expect(await box.wakeline("import", "sessions")).toMatchObject({
        sessions: 0,
        unreadable: 0,
      });

      const newHome = ["--home", `${box.home}/another`];
      expect(await box.wakeline(...newHome, "import", "sessions")).toMatchObject({ commits: 1 });
      expect(await box.wakeline(...newHome, "peer", "show", "shop")).toMatchObject({
        task: expect.stringContaining(turn.prompt),
        lastSaid: turn.lastWords,
      });
      expect(await box.wakeline<Report>(...newHome, "usage")).toMatchObject(expected);
    });
  });
}
