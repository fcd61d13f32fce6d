// The morning after a night with ten agents: who needs the operator, and why.
import { expect, type Home, Keys, test, until, type Window } from "../support/index.ts";
import { Night, TASKS } from "../support/night.ts";

const LIST = "[aria-label='Needs you']";
const PANEL = "[data-side-panel]";
const row = (name: string) => `.card[aria-label=${name}]`;

const kinds = (window: Window): Promise<string[]> =>
  window.script(
    `return [...document.querySelectorAll("[data-kind]")].map((li) => li.dataset.kind)`,
  );

/** The summaries of the notifications that the window asks its desktop for. No notifier answers. */
async function listenToDesktop(home: Home, window: Window) {
  let heard = "";
  const monitor = home.start("dbus-monitor", ["--address", window.driver.busAddress]);
  monitor.stdout!.on("data", (chunk) => (heard += chunk));
  await until("the bus monitor", () => heard);
  return () => [...heard.matchAll(/"wakeline-desktop"\s+string "(.*)"/g)].map(([, text]) => text);
}

const ALL_ROWS_SHOW = `const { bottom } = document.querySelector("main").getBoundingClientRect();
  return [...document.querySelectorAll(".card")].every((card) => card.getBoundingClientRect().bottom <= bottom)`;

test("a night with ten agents", async ({ home }) => {
  const night = await Night.begin(home);
  const window = await home.openWindow({ width: 1440, height: 900 });
  const notified = await listenToDesktop(home, window);
  await window.click("Not now", "[aria-label='Connect your agents']");
  const names = Object.keys(TASKS);
  await expect.poll(() => window.texts(".card h3")).toEqual(names);
  await window.waitForText("1 more from Git history");

  // The least urgent comes first, and the operator is away.
  await window.setFocus(false);
  await night.finishThree();
  await night.overlap();
  await night.crash();
  await window.waitFor("[data-kind=lapsed]");
  await night.hitRateLimit();
  await night.ask();
  await window.waitFor("[data-kind=question]");
  const request = night.needPermission();

  await expect.poll(() => window.title()).toBe("(9) Wakeline");
  await expect
    .poll(() => window.texts(`${LIST} .what`))
    .toEqual([
      "heron needs permission: rm -rf db/migrations/old",
      "tern has a question: “Retry for ever, or give up after a day?”",
      "egret was stopped by an error: “rate limit”",
      "plover crashed in mid-turn, with 1 unmerged commit and 1 unsaved file",
      "swift went silent in mid-turn",
    ]);
  for (const [name, shown] of Object.entries({
    heron: /Needs permission/,
    tern: /Asked a question/,
    egret: /Hit an error/,
    plover: /Crashed.*1 commit, 1 unsaved file/,
    swift: /Silent 4\d min/,
    wren: /Finished.*Merges.*Tests pass.*1 commit \$0\.12/,
    kite: /Tests fail/,
    rook: /Conflicts/,
    lark: /Overlaps dunlin/,
  })) {
    await window.waitForText(shown, row(name));
  }
  expect(await window.texts(".card .task")).toEqual(Object.values(TASKS));
  expect(await window.texts(".card h3")).toEqual(names);
  expect(await window.script(ALL_ROWS_SHOW)).toBe(true);
  await window.click("Cards");
  expect(await window.script(ALL_ROWS_SHOW)).toBe(true);
  await window.click("Rows");
  expect(await window.accessibilityViolations()).toEqual([]);

  await window.click("Show 4 more");
  expect((await kinds(window)).slice(5)).toEqual(["refuted", "refuted", "overlap", "ready"]);
  await window.waitForText("wren finished. Tests pass, and wren merges cleanly into main", LIST);

  // What holds an agent up was told once each, and the missing notifier once in all.
  const told = () => notified().map((text) => text.split(" ")[0]);
  await expect.poll(() => told().toSorted()).toEqual(["egret", "heron", "plover", "tern"]);
  expect(await window.texts(".toasts [role=alert]")).toHaveLength(1);
  await window.click("Dismiss", ".toasts");

  // A dismissal can be undone, at once or later.
  await window.click("Dismiss", "[data-kind=error]");
  await expect.poll(() => window.title()).toBe("(8) Wakeline");
  await window.waitForText("1 dismissed", LIST);
  await window.click("Undo");
  await window.click("Dismiss", "[data-kind=error]");
  await window.waitForText("1 dismissed", LIST);
  await window.click("1 dismissed");
  await window.click("Bring back");
  await expect.poll(() => window.title()).toBe("(9) Wakeline");

  // The side panel follows the arrow keys, and Escape hands the focus back.
  await window.setFocus(true);
  await window.click("Review", "[data-kind=permission]");
  await window.waitForText(/Migrate orders to the new schema.*rm -rf db\/migrations\/old/, PANEL);
  expect(await window.accessibilityViolations()).toEqual([]);
  await window.script(`document.querySelector("${row("heron")} h3 button").focus()`);
  await window.press(Keys.Down);
  await window.waitForText(/Pick a retry policy.*give up after a day/, PANEL);
  await window.press(Keys.Escape);
  await expect.poll(() => window.texts(PANEL)).toEqual([]);
  expect(await window.text(":focus")).toBe("tern");

  await window.script(`navigator.clipboard.writeText = async (text) => (window.copied = text)`);
  await window.click("Copy resume command", "[data-kind=lapsed]");
  expect(await window.script("return copied")).toBe(
    `cd ${night.trees.plover.path} && claude --resume ${night.agent("plover").session}`,
  );

  // With the focus, the window stays quiet.
  await night.agent("lark").stop({ last_assistant_message: "Shall labels have colours?" });
  await window.waitForText("Shall labels have colours?", LIST);

  // Items leave by themselves.
  await night.coders.heron.report("rm -rf db/migrations/old");
  await request;
  for (const name of ["tern", "egret", "lark"] as const) await night.agent(name).prompt();
  night.shop.git("merge", "wren");
  await expect
    .poll(() => kinds(window))
    .toEqual(["lapsed", "silent", "refuted", "refuted", "overlap"]);
  expect(await window.texts(".card h3")).toEqual(names);
  expect(told()).toHaveLength(4);
});
