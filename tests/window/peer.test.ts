import { beforeAll, expect, test } from "vitest";
import { importDeeds } from "../support/deeds.ts";
import { Keys, sharedHome, type Window } from "../support/index.ts";
import { Lane, project } from "../support/lanes.ts";

const SECRET = "doubts about the zeppelin design";
const BOOT_TEXT = "[aria-label='Self-view'] .boot";

const home = sharedHome();
let window: Window;
let token: string;

beforeAll(async () => {
  const deeds = Array.from({ length: 60 }, (_, day) => {
    const at = new Date(Date.UTC(2025, 0, 1 + day)).toISOString();
    return { peer: "heron", at, text: `Tune the queue, step ${day}` };
  });
  await importDeeds(home, deeds);
  await home.ok(["peer", "add", "ada"]);
  ({ token } = await home.ok(["wake", "heron", "--ttl", "1h"]));
  await home.ok(["record", "Add a soak test", "--kind", "commitment"], { token });
  window = await home.openWindow();
});

test("the panel shows the CLI's self-view at each budget, and journals no preview", async () => {
  await window.go("/peers/heron");
  for (const budget of [1500, 200]) {
    await window.choose("Budget", budget);
    const { items } = await home.ok(["self", "heron", "--budget", String(budget)]);
    await expect
      .poll(() => window.texts(`${BOOT_TEXT} .item`))
      .toEqual(items.map(({ text, seq }: any) => `${text} #${seq}`));
  }
  await window.click("Past boots");
  await window.waitForText("has not booted", "dialog");

  await home.ok(["self"], { token });
  await window.waitForText("Add a soak test", "dialog .boot");
  await window.press(Keys.Escape);
});

test("Copy boot text puts the very text on the clipboard", async () => {
  await window.go("/peers/heron");
  await window.choose("Budget", 200);
  await window.waitForText("200 tokens");
  await window.settle();
  await window.click("Copy boot text");
  await window.waitForText("Copied");

  const { text } = await home.ok(["self", "heron", "--budget", "200"]);
  expect(await window.clipboard()).toBe(text);
});

test("the palette finds deeds and peers by keyboard, and nothing private", async () => {
  await home.ok(["record", SECRET, "--kind", "note", "--private"], { token });
  await window.go("/");
  await window.waitForText("private-study:redacted");
  await window.settle();
  expect(await window.text()).not.toContain("zeppelin");

  await window.press(Keys.Control, "k");
  await window.type("Search", "zeppelin");
  await window.waitForText("Nothing has all of those words", "dialog");
  await window.type("Search", `"soak* (test`);
  await window.waitForText("Add a soak test", "[role=option]");
  expect(await window.accessibilityViolations()).toEqual([]);
  await window.press(Keys.Enter);
  await window.waitForText(/Event #\d+ heron .* Add a soak test/, "dialog");
  await window.press(Keys.Escape);

  await window.press(Keys.Control, "k");
  await window.type("Search", "ada");
  await window.waitForText("peer @ada", "[aria-selected=true]");
  await window.press(Keys.Enter);
  await window.waitForText("ada", "h1");
});

test("End run fences the holder, with the reason on the trail", async () => {
  await window.go("/peers/heron");
  await window.click("End run");
  await window.type("Reason", "Stuck in a loop");
  await window.press(Keys.Enter);
  await window.waitForText("Stuck in a loop", "[aria-label=Runs]");
  expect((await home.refused(["renew"], { token })).code).toBe("fenced");
});

test("a human peer wakes, records, claims and sleeps in the window", async () => {
  await window.go("/peers/ada");
  await window.waitForText("ada", "h1");
  await window.click("Act as this peer");
  await window.click("Start");
  await window.click("Record", ".banner");
  await window.type("Text", "Reviewed the queue");
  await window.type("Directions", "core/queue, docs");
  await window.click("Record");
  await window.waitForText("core/queue 0.5", "[aria-label=Directions]");

  await window.click("Claim", ".banner");
  await window.type("What is true now", "The queue can merge");
  await window.type("What to do next", "Try the merge");
  await window.choose("About", "merge-eligibility");
  await window.click("Claim");
  await window.waitForText(/Unverified Said .* only its own word/, "[data-claim]");

  await window.click("Stop", ".banner");
  await expect
    .poll(() => home.ok(["peer", "show", "ada"]))
    .toMatchObject({ state: "dormant", deeds: 1 });
});

test("work that no branch holds any more says that it was dropped", async () => {
  const tern = await Lane.open(home, "tern", project(home));
  tern.tree.commit({ message: "Bound the queue", files: { "queue.txt": "bounded" } });
  tern.tree.commit({ message: "Try a ring buffer", files: { "ring.txt": "round" } });
  await tern.survey();
  tern.tree.git("reset", "--hard", "HEAD~");
  await tern.survey();
  await window.go("/peers/tern");
  await window.waitForText(/Try a ring buffer.*Dropped.*Bound the queue.*Landed/s);
});
