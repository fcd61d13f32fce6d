import { beforeAll } from "vitest";
import { Coder } from "../support/coder.ts";
import { expect, Keys, sharedHome, test, until, type Window } from "../support/index.ts";
import { Lane, project } from "../support/lanes.ts";
import { talker } from "../support/talk.ts";

const BANNER = "[data-banner=digest]";
const MARKUP = `<img src=x onerror="window.ran=true">`;

const home = sharedHome();
let window: Window;

async function comeBackAfterHours(window: Window, hours: number) {
  const left = String(Date.now() - hours * 3_600_000);
  await window.script(
    `localStorage.setItem("last-here", arguments[0]); window.isOld = true; location.reload()`,
    left,
  );
  await until("the page to load again", () => window.script("return !window.isOld"));
}

/** The operator left nine hours ago. Since then heron has committed twice, and crashed. */
beforeAll(async () => {
  const tree = project(home).worktree("queue");
  const heron = await Coder.inTurn(home, "heron", tree.path);
  await heron.commit("Bound the queue");
  tree.write({ "page.html": `${MARKUP}\n` });
  await heron.shell("git add page.html && git commit -qm 'Add the page'");
  tree.write({ "draft.txt": "Half done\n" });
  await heron.agent.crash();
  await home.ok(["survey", "heron"]);

  window = await home.openWindow();
  await window.settle();
  expect(await window.texts(BANNER)).toEqual([]);
  await comeBackAfterHours(window, 9.5);
});

test("the banner leads to the digest, which copies as the command's Markdown", async () => {
  await window.waitForText("Since you left, 9 h ago 2 commits 1 crash", BANNER);
  await window.click("Read the digest");
  await window.waitForText(
    /Done Bound the queue.*Add the page.*Stuck Crashed. Left 2 unmerged commits and 1 unsaved file/,
    "article[aria-label=heron]",
  );
  expect(await window.accessibilityViolations()).toEqual([]);

  await window.click("Copy as Markdown");
  await window.waitForText("Copied");
  const since = await window.script(
    `return new URLSearchParams(location.hash.split("?")[1]).get("since")`,
  );
  expect(await window.clipboard()).toBe((await home.ok(["digest", "--since", since])).text);

  await window.press(Keys.Alt, Keys.Left);
  await window.waitFor(".feed");
  await window.settle();
  expect(await window.texts(BANNER)).toEqual([]);
});

test("an absence of which nothing came brings no banner later", async ({ home }) => {
  const heron = await Lane.open(home, "heron", project(home));
  const window = await home.openWindow();
  await comeBackAfterHours(window, 1);
  await window.waitFor(".feed");
  await window.settle();

  heron.tree.commit({ message: "Made in plain sight" });
  await heron.survey();
  await window.waitForText("Made in plain sight", ".feed");
  await window.settle();
  expect(await window.texts(BANNER)).toEqual([]);
});

test("the scrubber steps through the lines of the feed, and back to live", async () => {
  const { lines } = await home.ok(["feed"]);
  const shownAt = `return document.querySelector(".feed li")?.innerText`;
  await window.go("/");
  await window.click("Step back");
  await window.waitForText(/As it was on .* heron crashed: Left 2 unmerged commits/, ".banner");
  await window.click("Step back");
  await window.waitForText(lines[1].verb, ".banner");
  await expect.poll(() => window.script(shownAt)).not.toContain("crashed");
  await window.go("/digest");
  await window.waitForText(/From .* to .*2 commits/, "main header");
  expect(await window.text("main")).not.toMatch(/crash/i);
  await window.go("/");
  await window.click("Step forward");
  await window.waitForText("heron crashed", ".banner");
  await window.click("Step forward");
  await window.waitForText("Live", "header");
});

test("Ctrl+K opens a branch's diff, and a commit opens as its message and files", async () => {
  await window.press(Keys.Control, "k");
  await window.type("Search", "changes her");
  await window.waitForText("See the changes of heron", "[aria-selected=true]");
  await window.press(Keys.Enter);
  await window.waitForText(
    /queue is 2 commits ahead of main.*Not committed: 1 file.*draft.txt/,
    "dialog",
  );
  expect(await window.texts("[data-line=added]")).toEqual([
    "+Half done",
    "+Bound the queue",
    `+${MARKUP}`,
  ]);
  expect(await window.accessibilityViolations()).toEqual([]);
  await window.press(Keys.Escape);

  await window.click("Add the page", ".feed");
  await window.waitForText(/Add the page .* by heron.*page.html \+1/, "dialog");
  await window.click("#");
  await window.waitForText("Files page.html", "dialog[aria-label^=Event]");
  expect(await window.text("dialog[aria-label^=Event]")).not.toMatch(/[{[]/);
  await window.click("Raw JSON", "dialog[aria-label^=Event]");
  await window.waitForText(`"paths": [`, "dialog");
});

test("Ctrl+K offers the action for a mistyped peer", async () => {
  await window.go("/peers");
  await window.press(Keys.Control, "k");
  await window.type("Search", "changes herron");
  await window.waitForText(/See the changes of heron.*did you mean/, "[aria-selected=true]");
  await window.press(Keys.Enter);
  await window.waitForText("queue is 2 commits ahead of main", "dialog");
  await window.press(Keys.Escape);
});

test("Ctrl+K leads with the typed action, and tells the other peers apart", async ({ home }) => {
  await home.ok(["peer", "add", "harron"]);
  const heron = await Coder.inTurn(home, "heron", project(home).worktree("queue").path);
  await heron.commit("Bound the queue");
  await home.ok(["survey", "heron"]);
  const window = await home.openWindow();
  await window.press(Keys.Control, "k");
  await window.type("Search", "changes herron");
  await window.waitForText("See the changes of heron", "[aria-selected=true]");
  await window.waitForText("did you mean @harron?", "dialog");
});

test("a mistyped peer leads to its page, and on to how its run ended", async () => {
  await window.go("/peers/hreon");
  await window.waitForText("Did you mean heron?", "main");
  await window.click("heron", "main");
  await window.click("Open its last run");
  await window.waitForText(
    /^How it ended.*Crashed.*It left 2 unmerged commits and 1 unsaved file.*Unsaved draft.txt/,
    "main section",
  );
  await window.waitForText(/Add the page.*Bound the queue/, "[aria-label='What it did']");
  expect(await window.text("main")).not.toContain("Checked against");
  await window.click("How its work scores");
  await window.waitForText("Checked against", "main");
});

test("a run that ended on an error still needs you, and its page says so", async () => {
  const tern = await talker(home, "tern");
  await tern.prompt({ prompt: "Migrate the invoices" });
  await tern.hook("StopFailure", { error: "rate_limit" });
  await tern.end();
  await window.go("/");
  await window.waitForText(/tern ended its run on an error.*rate limit/, "[data-kind=error]");
  await window.go("/peers/tern");
  await window.click("Open its last run");
  await window.waitForText(/^How it ended.*It stopped on An error: rate limit/, "main section");
});
