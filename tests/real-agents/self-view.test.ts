// The self-view reaches the model again whenever a terminal UI rebuilds its context. Each check
// looks for a commitment made since the view before, so an old view that survived does not pass.
import {
  AGENTS,
  claudeCode,
  codex,
  commitTo,
  connect,
  describe,
  expect,
  expectCard,
  gemini,
  headless,
  openCode,
  selfViews,
  SUMMARY,
  Terminal,
  test,
} from "./support/index.ts";

const SOAK = "Add a soak test";
const TAX = "Add tax to the prices";
const GIFTS = "Wrap the gifts";

for (const agent of AGENTS) {
  describe(agent.harness, () => {
    test("the view comes again after a compaction and a clear", async ({ box }) => {
      await connect(box, agent);
      // Codex needs no leave, and so stays as people start it, on its shared daemon.
      const terminal = await Terminal.open(box, agent, agent.guardsMcp ? agent.args.allowAll : []);
      const first = await terminal.turn(commitTo(agent, SOAK));
      expect.soft(selfViews(first.requests[0]), "at the start").toContain("shop");

      await terminal.compact();
      const compacted = await terminal.turn(commitTo(agent, TAX));
      expect.soft(selfViews(compacted.requests[0]), "after a compaction").toContain(SOAK);

      await terminal.clear(compacted);
      const cleared = await terminal.turn();
      const [request] = cleared.requests;
      const mentions = (text: string) => text.split(compacted.lastWords).length;
      // Only the view may still quote the last words.
      expect(mentions(request), "the conversation goes on").toBe(mentions(selfViews(request)));
      expect.soft(selfViews(request), "after a clear").toContain(TAX);
      await expectCard(box, "it is still one peer", { state: "awake", activity: "waiting" });
    });
  });
}

describe("gemini", () => {
  test("the view reaches a resumed UI, and outlasts automatic compaction", async ({ box }) => {
    const { allowAll, resume } = gemini.args;
    await connect(box, gemini);
    const first = await headless(box, gemini, commitTo(gemini, SOAK), { args: allowAll });

    const terminal = await Terminal.open(box, gemini, [...allowAll, ...resume]);
    // It takes a prompt before it has loaded the conversation, and then loses it.
    await terminal.waitFor(first.lastWords);
    const resumed = await terminal.turn();
    expect.soft(selfViews(resumed.requests[0]), "on resume").toContain(SOAK);

    const [record] = commitTo(gemini, GIFTS);
    await terminal.turn([{ ...record, tokens: 900_000 }]);
    const compacted = await terminal.turn();
    expect(compacted.saw(SUMMARY), "the conversation was compacted").toBe(true);
    expect.soft(selfViews(compacted.requests[0]), "after automatic compaction").toContain(GIFTS);
  });
});

for (const agent of [claudeCode, codex, openCode]) {
  describe(agent.harness, () => {
    test("the view comes again when a full context is compacted in mid-turn", async ({ box }) => {
      await connect(box, agent);
      // The commitment is newer than the view that the run starts with.
      const steps = commitTo(agent, SOAK);
      steps.push({ ...steps.pop(), tokens: 990_000 });
      await headless(box, agent, steps, { args: agent.args.allowAll });
      expect(box.model.log.some((request) => selfViews(request).includes(SOAK))).toBe(true);
    });
  });
}
