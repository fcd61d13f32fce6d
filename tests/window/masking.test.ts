import { expect, test } from "../support/index.ts";

test("a form that stored masked text says so", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const window = await home.openWindow();
  await window.go("/peers/heron");
  await window.click("Propose a name");
  await window.type("Name", "Fixer");
  await window.type("Reason", "It found DB_PASS=hunter22 in a log");
  await window.click("Propose");
  await window.waitForText("What looked like a secret was stored as [masked].", ".toasts");
  await window.waitForText("It found DB_PASS=[masked] in a log");
  expect(await window.text()).not.toContain("hunter22");
});
