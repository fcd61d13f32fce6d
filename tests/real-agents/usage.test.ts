// The counts in the logs that the agents really write.
import { AGENTS, connect, describe, expect, headless, test } from "./support/index.ts";

interface Report {
  total: object;
  rows: { key: string }[];
  partial: boolean;
}

/** The scripted model reports 1,000 tokens in and 20 out for each of a turn's two replies. */
const ONE_TURN = { input: 2000, cacheRead: 0, cacheWrite: 0, output: 40, runs: 1 };

for (const agent of AGENTS) {
  describe(agent.harness, () => {
    test("a turn's tokens are counted live, and an import finds the same", async ({ box }) => {
      await connect(box, agent);
      await headless(box, agent, [agent.shell("true")], { args: agent.args.allowAll });
      const expected = { total: ONE_TURN, rows: [{ key: "shop" }], partial: false };
      const live = () => box.wakeline<Report>("usage");
      await expect.poll(live, { timeout: 15_000 }).toMatchObject(expected);
      expect(await box.wakeline("import", "sessions")).toMatchObject({
        sessions: 0,
        unreadable: 0,
      });

      const newHome = ["--home", `${box.home}/another`];
      await box.wakeline(...newHome, "import", "sessions");
      expect(await box.wakeline<Report>(...newHome, "usage")).toMatchObject(expected);
    });
  });
}
