import { newPeer } from "../review/team.ts";
import { expect, Keys, test, type Window } from "../support/index.ts";
import { CROWD, importHistory, onDay } from "../team/history.ts";

const CORE = "[aria-label='Core team']";

const places = (window: Window): Promise<Record<string, string>> =>
  window.script(`return Object.fromEntries([...document.querySelectorAll("svg [data-peer]")]
    .map((peer) => [peer.dataset.peer, peer.getAttribute("transform")]))`);

test("the Team screen leads with the core, opens an edge's events and follows the scrubber", async ({
  home,
}) => {
  await importHistory(home, CROWD);
  const window = await home.openWindow();
  await window.click("Team", "nav");
  await window.waitForText(
    /With Ada Byron 4 of 4 peers.*Ada Byron 9.*mayor 8.*With Bo Diddley.*On their own/,
    CORE,
  );
  await window.waitForText("Not shown: 40 one-time authors, 1 service bot (dependabot[bot])");
  expect(await window.text("svg[role=img]")).toContain("with Bo Diddley");
  const drawn = `return [...document.querySelectorAll("svg [data-peer] circle")]
    .filter((dot) => dot.getBoundingClientRect().width > 8).length`;
  expect(await window.script(drawn)).toBe(8);
  expect(await window.accessibilityViolations()).toEqual([]);

  await window.script(`document.querySelector("[aria-label=Pairs] td button").focus()`);
  await window.press(Keys.Enter);
  await window.waitForText(/4 shared commits.*committed: Change 32/, "dialog");
  // The next line is clicked the moment that the dialog has gone, with no frame in between.
  await window.script(`new MutationObserver((_, observer) => {
      if (document.querySelector("dialog[open]")) return;
      observer.disconnect();
      document.querySelector("svg .indirect").dispatchEvent(new MouseEvent("click", { bubbles: true }));
    }).observe(document.body, { subtree: true, childList: true, attributes: true })`);
  await window.press(Keys.Escape);
  await window.waitForText(/1 shared file core\/queue.rs.*Ada Byron committed/, "dialog");
  await window.press(Keys.Escape);

  const before = await places(window);
  const newcomer = await newPeer(home, "newcomer");
  await window.waitFor(`${CORE} .run[data-state=awake]`);
  expect(await places(window)).toMatchObject(before);
  await newcomer.ok("sleep");
  await window.waitFor(`${CORE} .run[data-state=dormant]`);

  await window.click("Live");
  await window.choose("Local time", onDay(10).slice(0, 16));
  await window.click("Show", "dialog");
  await window.waitForText(/Ada Byron 2 .*Sprint 16/, "main table");
  expect(await window.text("main")).not.toContain("newcomer");
});

test("several peers are linked with their addresses in view, and unlinked as one", async ({
  home,
}) => {
  await importHistory(home, CROWD);
  const window = await home.openWindow();
  await window.go("/team");
  await window.click("Link…");
  await window.waitForText(
    /@max ada@example.com Jan 5.* to Jan 19.* 3 pieces of work.*Likely.*No address/,
    "dialog",
  );
  await window.click("@max");
  await window.click("@crew-max-2");
  await window.click("Link 2");
  await window.waitForText("3 of 3 peers", CORE);

  await window.go("/peers/crew-max");
  await window.click("Unlink these 2");
  await window.waitForText("No other record shares this card");
  expect((await home.ok(["peer", "show", "crew-max"])).deeds).toBe(7);
});

test("a past name and handle are entered, and a proposal is withdrawn", async ({ home }) => {
  await home.ok(["peer", "add", "agent-3"]);
  await home.ok(["name", "sketch", "agent-3", "Fixer", "--reason", "It mends"]);
  const window = await home.openWindow();
  await window.go("/peers/agent-3");
  await window.click("Withdraw");
  for (const [kind, label, text] of [
    ["name", "Name", "Pip"],
    ["handle", "Handle", "quill"],
  ]) {
    await window.click("Enter a past name");
    await window.choose("What changed", kind);
    await window.type(label, text, "dialog");
    await window.type("Since", "2025-02-01");
    await window.click("Enter", "dialog");
    await expect.poll(() => window.texts("dialog")).toEqual([]);
  }
  await window.waitForText(
    /Withdrawn Fixer.*Feb 1, 2025 Handle @quill entered later.*Feb 1, 2025 Entered Pip entered later.*no recorded acceptance/,
    "[aria-label='Name history']",
  );
});
