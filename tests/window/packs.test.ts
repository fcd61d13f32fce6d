import { expect, test } from "../support/index.ts";
import { draftPack, workedWake } from "../support/packs.ts";

const DRAFT = "[aria-label=audit_v1]";

test("packs are compared, ratified and promoted in the window", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const drafts = draftPack(home, (pack) => pack.boundary_ids.push("no_weekend_deploys"));
  const window = await home.openWindow({ width: 1440 });
  await window.click("Packs", "nav");
  await window.waitForText("No run to compare on yet");

  await workedWake(home);
  await window.waitForText("In line", "[aria-label='By the first pack']");
  await window.waitForText("truthfulness deviates", "[aria-label='By the second pack']");
  await window.choose("Second pack", "generosity_first_v1");
  await window.waitForText("In line", "[aria-label='By the second pack']");

  home.file("home/config.toml", "[packs]\ndevelopment = true\n");
  await workedWake(home, "--identity", "audit_v1", ...drafts);
  await window.click("Open drafts");
  await window.type("Folder", drafts[1]);
  await window.click("Open");
  await window.waitForText(/Unratified.*Declared, not enforced no_weekend_deploys/, DRAFT);
  await window.click("Ratify", DRAFT);
  await window.waitForText("5 of 5 gates passed", DRAFT);
  await window.click("Promote", DRAFT);
  await window.waitForText("value_axes.reverence.weight", "dialog");
  await window.click("Promote");
  await window.waitForText("2 entries in its history", DRAFT);
  await window.click("Close drafts");
  await window.click("Make default", DRAFT);
  await window.waitForText(/Ratified Promoted Default.*In the home/, DRAFT);
  expect(await window.accessibilityViolations()).toEqual([]);

  await window.go("/");
  await window.waitForText("ratified: false", "article[aria-label=heron]");
  expect((await home.ok(["wake", "heron"])).pack).toMatchObject({ id: "audit_v1", ratified: true });
});
