import { importDeeds, newPeer, pastDeeds } from "../review/team.ts";
import { expect, test } from "../support/index.ts";

const RECORDS = "[aria-label='On its record']";
const MOVES = "[aria-label='Changes of direction']";

test("a peer's page shows its moves and commitments, and changes its records", async ({ home }) => {
  const directions = [...Array(20).fill("core/queue"), ...Array(12).fill("ui/timeline")];
  await importDeeds(home, [...pastDeeds("heron", 32, directions), ...pastDeeds("wren", 4, ["a"])]);
  const tern = await newPeer(home, "tern");
  await tern.ok("record", "Review the guide", "--for", "heron");
  await tern.record("ritual", "Leave a handoff note");
  const window = await home.openWindow();
  await window.go("/peers/wren");
  await window.waitForText("too little work", MOVES);

  await window.go("/peers/heron");
  await window.waitForText(/Owed by tern ?: Review the guide/);
  await window.click("Moved from core/queue toward ui/timeline", MOVES);
  await window.waitForText("ui/timeline", "dialog");
  expect(await window.text("dialog")).not.toContain("core/queue");
  await window.click("Close", "dialog");

  await window.click("Act as this peer");
  await window.click("Start");
  await window.choose("Kind of record", "ritual");
  await window.click("Take it up");
  await window.waitForText(/Keeps it.*tern began it.*heron took it up/, RECORDS);
  expect(await window.accessibilityViolations()).toEqual([]);
  await window.click("Replace", RECORDS);
  await window.type("New text", "Leave a note and a plan");
  await window.click("Replace it");
  await window.waitForText(/Leave a note and a plan.*heron began it/, RECORDS);
  await window.waitForText("and retired it", RECORDS);
});
