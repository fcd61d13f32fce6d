import { expect, test } from "../support/index.ts";
import { Lane, project } from "../support/lanes.ts";

test("a failing check shows as failing with its output, and is run again from there", async ({
  home,
}) => {
  const heron = await Lane.open(home, "heron", project(home).worktree("parser"));
  heron.tree.commit();
  const command = `seq 20; echo 'not ok <b>dates</b>'; test -e ${home.root}/mended`;
  await home.ok(["config", "set", "checks.tests", JSON.stringify({ command, automatic: true })]);
  await heron.survey();

  const window = await home.openWindow();
  await window.waitForText("Tests fail", ".card");
  await window.waitForText("has a failing check", "[aria-label='Needs you']");
  await window.openPeer("heron");
  await window.waitForText(/its output 14 .* 20 not ok <b>dates<\/b>/, "[aria-label=Claims]");
  expect(await window.accessibilityViolations()).toEqual([]);

  await window.click("Tests fail", "[aria-label=Claims]");
  await window.waitForText(/its output 1 2 .* not ok <b>dates<\/b>/, "dialog");
  expect(await window.accessibilityViolations()).toEqual([]);
  home.file("mended", "");
  await window.click("Run it again");
  await window.waitForText("Tests pass Fresh", "[aria-label=Claims]");
  await expect.poll(() => window.texts("[data-check-output]")).toEqual([]);
});

test("the operator lets peers start a check in Settings", async ({ home }) => {
  await home.ok(["config", "set", "checks.tests.command", "make"]);
  const window = await home.openWindow();
  await window.go("/settings");
  await window.click("Edit", "[aria-label=Checks]");
  await window.click("Let peers start it");
  await window.click("Save");
  await window.waitForText("peers may start it", "[aria-label=Checks]");
  const { checks } = (await home.ok(["config", "show"])).values;
  expect(checks).toEqual({ tests: { command: "make", peers: true } });
});
