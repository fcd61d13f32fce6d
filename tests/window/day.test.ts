import { Agent, expect, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";
import { personalServer } from "../support/settings.ts";

const CARD = ".card[aria-label=heron]";
const PLEDGE = "Add a soak test for the queue";

test("a whole day: connect, boot, work, compact, crash, and boot on another model", async ({
  home,
}) => {
  const tree = project(home, "heron");
  const window = await home.openWindow();
  const start = () => Agent.start(home, { cwd: tree.path, connected: true });
  const server = () => personalServer(home, "claude-code");

  await window.click("Connect an agent");
  await window.type("Folder", tree.path);
  await window.waitForText("would change", "dialog");
  expect(await window.accessibilityViolations()).toEqual([]);
  await window.click("Connect");
  await window.waitForText("Claude Code is connected in 1 work tree", "dialog");
  await window.click("Done");

  const morning = await start();
  expect(await morning.boot({ model: "claude-opus-4-6" })).toContain("Called “heron”");
  const mcp = await morning.mcp(server());
  await window.waitForText(/claude-opus-4-6.*Has no task yet/, CARD);
  const { id } = await home.ok(["peer", "show", "heron"]);

  await morning.prompt();
  await window.waitFor(`${CARD} [data-activity=working]`);
  const { seq } = await mcp.ok("record", { text: PLEDGE, kind: "commitment" });
  tree.branch("queue");
  tree.commit({ message: "Bound the queue" });
  await morning.stop();
  await window.waitForText(/Finished.*Merges.*1 commit/, CARD);

  await morning.prompt();
  expect(await morning.boot({ source: "compact" })).toContain(`“${PLEDGE}” #${seq}`);
  const beliefs = { name: "heron", commitments: [PLEDGE] };
  expect((await mcp.ok("attest", beliefs)).findings).toEqual([]);
  await window.openPeer("heron");
  await window.waitForText(PLEDGE);
  await window.click("Past boots");
  await expect.poll(() => window.texts("dialog details")).toHaveLength(2);
  await window.click("Close");
  await window.go("/");

  tree.write({ "soak.txt": "half of it" });
  await morning.crash();
  await window.waitForText(/Crashed.*1 unsaved file/, CARD);
  await window.waitForText(/heron crashed in mid-turn, with/, "[aria-label='Needs you']");

  const evening = await start();
  const view = await evening.boot({ model: "gpt-5.5" });
  expect(view).toMatch(new RegExp(`## Left open\n.*“${PLEDGE}” #${seq}`));
  expect(view).toMatch(/## Where the last run stopped\n.*cut off.*\n.*“queue”.*\n.*“soak.txt”/);
  expect(view).toContain("“Bound the queue”");
  const again = await evening.mcp(server());
  expect((await again.ok("self_view")).peer.id).toBe(id);
  expect((await again.ok("attest", beliefs)).findings).toEqual([]);

  await window.waitForText(/gpt-5.5.*Has no task yet/, CARD);
  expect(await window.texts(".card h3")).toEqual(["heron"]);
  await expect.poll(() => window.text()).not.toContain("crashed in mid-turn");
  await window.openPeer("heron");
  await window.waitForText(PLEDGE);
  await expect
    .poll(() => window.texts("[aria-label=Models] li p.clip"))
    .toEqual(["gpt-5.5", "claude-opus-4-6"]);

  await evening.end();
  await window.waitForText("Not running");
  await home.ok(["verify"]);
});
