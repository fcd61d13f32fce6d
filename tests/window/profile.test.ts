import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Home, test, until, type Window } from "../support/index.ts";
import { parts, recordUnderEarlierCatalogue, vetoAName } from "../support/profile.ts";

/** The nodes of one screen as the window has them, with those out of view in brackets. */
function onScreen(window: Window, screen: string): Promise<string[]> {
  return window.script(
    `return [...document.querySelectorAll("[data-node^='" + arguments[0] + ".']")].map((node) => {
      const part = node.dataset.node.split(".")[1];
      return node.closest("details:not([open])") ? "[" + part + "]" : part;
    })`,
    screen,
  );
}

const expectSidebar = (window: Window, wanted: string) =>
  expect.poll(async () => (await onScreen(window, "sidebar")).join(" ")).toBe(wanted);

const STANDARD = "overview team peers usage review names packs trail settings";

async function teamWithAStaleClaim(home: Home) {
  await home.ok(["peer", "add", "heron"]);
  await home.ok(["peer", "add", "tern"]);
  const { token } = await home.ok(["wake", "tern"]);
  await home.ok(["claim", "add", "The tests pass", "--ttl", "1ms", "--next", "Rerun"], { token });
}

async function expectFloor(home: Home, window: Window) {
  await window.waitForText("Stale", "[data-node='card.stale-badges']");
  for (const node of (await home.ok(["profile", "catalogue"])).floor) {
    await window.waitForText(/\w/, `[data-node='${node}']:not(details, details *)`);
  }
}

test("two operators get different layouts with the same floor", async ({ home }) => {
  await teamWithAStaleClaim(home);
  await vetoAName(home, "heron");
  const reviewing = await home.openWindow();
  await reviewing.waitForText("would read Overview, Review, Names", ".banner");
  await expectSidebar(reviewing, STANDARD);
  await reviewing.click("Use it");
  await expectSidebar(reviewing, "overview review names team peers usage trail settings [packs]");
  await expectFloor(home, reviewing);
  await reviewing.click("More");
  await reviewing.click("Packs");
  await reviewing.waitForText("Packs", "h1");
  await reviewing.click("Use the default");
  await expectSidebar(reviewing, STANDARD);
  await reviewing.close();

  const env = { USER: "grace" };
  await home.ok(["profile", "set", "ends-wakes", "yes"], { env });
  const dispatching = await home.openWindow({ env });
  await expectSidebar(
    dispatching,
    "overview team peers trail usage review settings [names] [packs]",
  );
  await expectFloor(home, dispatching);
  await dispatching.openPeer("tern");
  await dispatching.waitFor("[data-node='peer.claims']");
  expect((await onScreen(dispatching, "peer")).slice(0, 2)).toEqual(["claims", "wakes"]);
  await dispatching.settle();
  expect(await dispatching.text("main")).not.toContain("Add an era");
  await dispatching.click("Models");
  await dispatching.waitForText("Add an era");

  const { events } = await home.ok(["log", "--kind", "profile.resolved"]);
  const opened = events.filter(({ refs }: any) => refs.on === "window-opened");
  expect(opened.map(({ subject, body }: any) => [subject.name, body.cohort])).toEqual([
    ["grace", "dispatcher"],
    ["operator", "reviewer"],
  ]);
});

test("a sidebar that the operator chose to keep stays, and they are not asked again", async ({
  home,
}) => {
  await teamWithAStaleClaim(home);
  await vetoAName(home, "heron");
  const window = await home.openWindow();
  await window.click("Keep my sidebar");
  await window.script("window.isEarlier = true; location.reload()");
  await until("the page to open again", () => window.script("return !window.isEarlier"));
  await window.waitFor("[data-layout=settled]");
  expect(await window.texts(".banner")).toEqual([]);
  await expectSidebar(window, STANDARD);
});

test("a recorded layout holds, and is replayed unchanged under a newer catalogue", async ({
  home,
}) => {
  await teamWithAStaleClaim(home);
  const earlier = await recordUnderEarlierCatalogue(home);
  const window = await home.openWindow();
  await window.click("Use it");
  await expectSidebar(window, STANDARD);
  await vetoAName(home, "heron");
  await window.click("Settings");
  await window.waitForText("would give you another layout");
  await expectSidebar(window, STANDARD);
  await window.click("Apply now");
  await expectSidebar(window, "overview review names team peers usage trail settings [packs]");

  await window.click("Trail");
  await window.click(`#${earlier.seq}`, "main");
  await window.click("Show the cockpit at this moment");
  await expectSidebar(window, "trail overview settings packs names team usage [peers] [review]");
  await window.waitForText(`Night shift layout #${earlier.seq}`, "aside");
  await window.click("Back to live");
  await expectSidebar(window, "overview review names team peers usage trail settings [packs]");
});

test("Settings explains the layout, and sets, clears, exports and resets it", async ({ home }) => {
  await teamWithAStaleClaim(home);
  const { layout } = await home.ok(["profile", "show"]);
  const window = await home.openWindow();
  // The catalogue and the UI must list the same nodes.
  for (const [route, screen] of [
    ["/", "overview"],
    ["/peers/tern", "peer"],
  ] as const) {
    await window.go(route);
    await expect.poll(() => onScreen(window, screen)).toEqual(parts(layout, screen));
  }

  await window.click("Settings");
  await window.waitForText("Default layout for operator.");
  await window.choose("Ratifies packs", "yes");
  await window.waitForText("Builder layout for operator, because of: Ratifies packs");
  await expectSidebar(window, "overview team peers packs usage review trail settings [names]");

  await window.click("Add a preference");
  await window.choose("Where", "overview");
  await window.choose("Part", "attention");
  await window.choose("Place", "collapsed");
  await window.click("Save");
  await window.waitForText("every layout shows", "dialog [role=alert]");
  await window.choose("Where", "one-peer");
  await window.type("Peer", "tern", "dialog");
  await window.choose("Part", "drift");
  await window.click("Save");
  await window.waitForText("Drift: collapsed · tern's page");
  expect(await window.accessibilityViolations()).toEqual([]);
  for (const [peer, drift] of [
    ["tern", "[drift]"],
    ["heron", "drift"],
  ]) {
    await window.go(`/peers/${peer}`);
    await expect.poll(() => onScreen(window, "peer")).toContain(drift);
  }

  const file = join(home.root, "mine.json");
  await window.click("Settings");
  await window.click("Export profile");
  await window.answerFileDialog("Save your profile", file);
  const saved = await until("the export", async () => JSON.parse(readFileSync(file, "utf8")));
  expect(saved).toMatchObject({ cohort: "builder", preferences: [{ key: "drift" }] });
  await window.click("Clear", "[aria-label=Preferences]");
  await window.waitForText("None.", "[aria-label=Preferences]");
  await window.click("Reset profile");
  await window.click("Reset", "dialog");
  await expectSidebar(window, STANDARD);
});
