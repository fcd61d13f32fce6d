// Codex's terminal UIs share one daemon, which is the parent of all their hooks and outlives them.
import {
  codex,
  COMMIT_THE_CART,
  commitTo,
  connect,
  describe,
  expect,
  expectCard,
  expectCards,
  selfViews,
  Terminal,
  test,
} from "./support/index.ts";

const AS_HERON = { env: { WAKELINE_PEER: "heron" } };

describe("codex", () => {
  test("each UI on the daemon is a run of its own, which ends when it quits", async ({ box }) => {
    await connect(box, codex);
    const first = await Terminal.open(box, codex);
    const commit = codex.askedShell(COMMIT_THE_CART);
    const work = await first.begin([...commitTo(codex, "Add a soak test"), commit]);
    work.release();
    await first.waitFor(codex.screens.permission);
    await first.answer("Enter");
    await first.finish(work);
    await expectCard(box, "one wake has the commit", { wake: { fence: 1 }, deeds: 1 });

    const second = await Terminal.open(box, codex);
    const thinking = await second.begin();
    const shop = { name: "shop", state: "awake", activity: "waiting", deeds: 1 };
    await expectCards(box, "two UIs in one folder", [shop, { activity: "working", deeds: 0 }]);
    await second.finish(thinking);

    await second.quit();
    await expectCards(box, "the second has quit", [shop, { state: "dormant" }]);
    await first.quit();
    await expectCards(box, "both have quit", [{ state: "dormant" }, { state: "dormant" }]);
  });

  test("a quick restart is the same peer, until the daemon stops", async ({ box }) => {
    await connect(box, codex);
    const first = await Terminal.open(box, codex);
    await first.turn(commitTo(codex, "Add a soak test"));
    await first.quit();

    const second = await Terminal.open(box, codex);
    const turn = await second.turn();
    expect.soft(selfViews(turn.requests[0]), "the view").toContain("Add a soak test");
    await expectCard(box, "after the restart", { state: "awake", activity: "waiting" });

    await second.quit();
    await box.run(["codex", "app-server", "daemon", "stop"]);
    await expectCard(box, "the daemon has stopped", { state: "dormant" });
  });

  test("WAKELINE_PEER of the UI that began the daemon names no other's peer", async ({ box }) => {
    await connect(box, codex);
    const heron = await Terminal.open(box, codex, [], AS_HERON);
    await heron.turn();
    const plain = await Terminal.open(box, codex);
    await plain.begin();
    await expectCards(box, "the plain UI thinks", [
      { name: "heron", state: "awake", activity: "waiting" },
      { name: "shop", state: "awake", activity: "working" },
    ]);
  });

  test("WAKELINE_PEER picks the peer of a second UI", async ({ box }) => {
    await connect(box, codex);
    const plain = await Terminal.open(box, codex);
    await plain.turn();
    const heron = await Terminal.open(box, codex, [], AS_HERON);
    await heron.begin();
    await expectCards(box, "the named UI thinks", [
      { name: "heron", state: "awake", activity: "working" },
      { name: "shop", state: "awake", activity: "waiting" },
    ]);
  });
});
