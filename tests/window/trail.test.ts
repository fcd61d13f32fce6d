import { importDeeds, manyDeeds } from "../support/deeds.ts";
import { expect, Keys, test } from "../support/index.ts";

const ROWS = "table[aria-label=Events] tbody tr";

const STATUS = "[data-node='frame.trail-status']";

const deed = (peer: string, day: number, engine: string) => ({
  peer,
  at: new Date(Date.UTC(2025, 0, day)),
  text: `Day ${day}`,
  engine,
});

/** heron works for 80 days and changes engine halfway. quill joins on day 70. */
const HISTORY = Array.from({ length: 80 }, (_, index) =>
  deed("heron", index + 1, index < 40 ? "gpt-5.1" : "gemini-3-pro"),
).concat(deed("quill", 70, "gpt-5.1"));

test("the scrubber shows a freshly imported history as it was", async ({ home }) => {
  await importDeeds(home, HISTORY);
  const window = await home.openWindow();
  await window.waitForText(/gemini-3-pro .* 80 pieces of work/, ".card");

  await window.choose("Time", 0);
  await window.waitForText(/gpt-5.1 .* 1 piece of work$/, ".card[aria-label=heron]");
  expect(await window.texts(".card h3")).toEqual(["heron"]);

  await window.click("Past");
  await window.choose("Local time", "2025-01-20T12:00");
  await window.click("Show");
  await window.waitForText("20 pieces of work", ".card");
  await window.waitForText(/^heron did .* Day 20/, ".feed");
  await window.openPeer("heron");
  await expect.poll(() => window.texts(".eras button")).toEqual(["gpt-5.1"]);
  expect(await window.text()).not.toContain("Change handle");

  await window.click("Back to live");
  await expect.poll(() => window.texts(".eras button")).toEqual(["gpt-5.1", "gemini-3-pro"]);
});

test("the tick shows only while every event is verified", async ({ home }) => {
  await importDeeds(home, HISTORY);
  const window = await home.openWindow();
  await window.waitFor(`${STATUS} .good`);
  await window.script(`
    const status = document.querySelector("${STATUS}");
    window.ticked = [];
    const note = () => status.querySelector(".good") && window.ticked.push(status.textContent);
    new MutationObserver(note).observe(status, { subtree: true, childList: true, characterData: true });
  `);

  await importDeeds(home, manyDeeds("tern", 2000));
  const events = (await home.ok(["status"])).events.toLocaleString("en-US");
  await window.waitForText(`Verified to #${events}`, `${STATUS} .good`);
  const ticked: string[] = await window.script("return window.ticked");
  expect(ticked).not.toEqual([]);
  for (const shown of ticked) expect(shown).toMatch(/Verified to #([\d,]+)\s+\1 events/);
});

test("the Trail screen pages, filters, and names the first bad event", async ({ home }) => {
  await importDeeds(home, HISTORY);
  const window = await home.openWindow();
  const { events } = await home.ok(["verify"]);
  // The window verifies while it journals its profile, and either may come first.
  await window.waitForText(new RegExp(`Verified to #(${events - 1}|${events})`), "aside");

  await window.click("Trail");
  await window.click("Older");
  await expect.poll(() => window.texts(ROWS)).toHaveLength(events - 50);
  await window.type("Peer", "quill" + Keys.Enter);
  await window.choose("Kind", "peer.born");
  await expect.poll(() => window.texts(ROWS)).toEqual([expect.stringContaining("quill joined")]);

  await window.type("A head kept elsewhere", `${events + 1}:${"0".repeat(64)}`);
  await window.click("Verify");
  await window.waitFor("[data-code=chain_broken]");

  const triggers = home.sql(
    "SELECT name FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'events'",
  );
  for (const { name } of triggers) home.sql(`DROP TRIGGER "${name}"`);
  home.sql("UPDATE events SET body = replace(body, 'Day', 'May') WHERE seq = 30");
  await window.type("A head kept elsewhere", " ");
  await window.click("Verify");
  await window.waitForText("The first bad event is #30");
  await window.waitForText("Trail is broken", "aside");
});
