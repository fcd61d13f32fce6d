import { importDeeds } from "../support/deeds.ts";
import { expect, Keys, test, until, type Home, type Window } from "../support/index.ts";
import type { WindowOptions } from "../support/window.ts";

/** The buttons that open a dialog in the sample team, by route. */
const OPENERS = {
  "/": ["Search or run", "Live", "Details"],
  "/peers": ["Add a peer", "New persona"],
  "/peers/heron": [
    "End run",
    "Propose a name",
    "Export record",
    "Erase…",
    "core/parser",
    "Connect an agent",
    "Past boots",
    "Enter a past name",
    "Add an era",
    "Change handle",
    "Link a peer",
  ],
  "/peers/marlin": ["Act as this peer"],
  "/review": ["Resolve", "Veto"],
  "/packs": ["Open drafts"],
  "/trail": ["#1"],
  "/settings": [
    "Check the set-up",
    "Connect or disconnect",
    "Adopt a peer",
    "Add a direction",
    "Add a check",
    "Add a preference",
    "Reset profile",
  ],
};

async function openSample(home: Home, options?: WindowOptions) {
  const window = await home.openWindow(options);
  await window.click("Try a sample team");
  await window.waitFor(".card");
  return window;
}

const focused = (window: Window): Promise<string> =>
  window.script(`const { activeElement } = document;
    return activeElement.getAttribute("aria-label") ?? activeElement.textContent.trim()`);

/** Gives a button the focus, as Tab would, and presses Enter. */
async function enter(window: Window, name: string) {
  const focus = `const button = [...document.querySelectorAll("button:enabled")]
      .find((button) => button.innerText.trim().startsWith(arguments[0]));
    button?.focus();
    return document.activeElement === button`;
  await expect.poll(() => window.script(focus, name), { message: name }).toBe(true);
  await window.press(Keys.Enter);
}

test("each dialog is accessible, fits, takes the focus and hands it back", async ({ home }) => {
  const window = await openSample(home, { theme: "dark", width: 900 });
  const state = `const dialog = document.querySelector("dialog");
    return { focus: dialog.contains(document.activeElement), fits: dialog.scrollWidth <= dialog.clientWidth }`;

  for (const [route, names] of Object.entries(OPENERS)) {
    await window.go(route);
    if (route === "/") await window.click("more", "[aria-label='Needs you'] header");
    await window.settle();
    for (const name of names) {
      await enter(window, name);
      await window.waitFor("dialog[open]");
      expect(await window.accessibilityViolations(), name).toEqual([]);
      expect(await window.script(state), name).toEqual({ focus: true, fits: true });
      // The first Escape may only close a field's suggestions.
      await until("Escape to close the dialog", async () => {
        await window.press(Keys.Escape);
        return (await window.texts("dialog")).length === 0;
      });
      expect(await window.text(":focus"), name).toContain(name);
    }
  }
});

test("Tab reaches every control of every screen, and shows where it is", async ({ home }) => {
  const window = await openSample(home);
  const watch = `window.unreached = new Set([...document.querySelectorAll(
      "main :is(a[href], button, input, select, summary, [tabindex='0']):not(:disabled, [tabindex='-1'])",
    )].filter((control) => control.checkVisibility()));
    window.unmarked = [];
    document.querySelector("main").onkeyup = ({ target }) => {
      unreached.delete(target);
      if (target.tagName !== "MAIN" && getComputedStyle(target).outlineStyle === "none") unmarked.push(target.outerHTML);
    };
    return unreached.size`;
  const missed = `return { unreached: [...unreached].map((control) => control.outerHTML), unmarked }`;

  for (const route of [...Object.keys(OPENERS), "/names", "/team"]) {
    await window.go(route);
    await window.settle();
    // "Allow once" is disabled at first, and would otherwise become a stop that was not counted.
    if (route === "/peers/heron") await window.waitFor("[data-live-request] .primary:enabled");
    // A few to spare, for stops that are no control, such as a box that scrolls.
    const stops = (await window.script(watch)) + 3;
    for (let stop = 0; stop < stops; stop++) await window.press(Keys.Tab);
    expect(await window.script(missed), route).toEqual({ unreached: [], unmarked: [] });
  }
});

test("the keyboard keeps its place at a list's end and after a refused form", async ({ home }) => {
  const deeds = Array.from({ length: 9 }, (_, index) => ({
    peer: "heron",
    at: "2025-01-01T00:00:00Z",
    text: "Step",
    directions: [`area/${index}`],
  }));
  await importDeeds(home, deeds);
  const window = await home.openWindow();

  await window.go("/peers/heron");
  await enter(window, "Next");
  await window.waitForText("8 to 9 of 9");
  await window.settle();
  expect(await focused(window)).toBe("Next");
  await enter(window, "Older");
  await expect.poll(() => window.texts("[aria-label='On its record'] li")).toHaveLength(3);
  await window.settle();
  expect(await focused(window)).toBe("Older");

  await window.go("/peers");
  await enter(window, "Add a peer");
  await window.type("Handle", "heron");
  await window.script(`document.querySelector("dialog .primary").focus()`);
  await window.press(Keys.Enter);
  await window.waitFor("dialog [role=alert]");
  await window.settle();
  expect(await window.script(`return !!document.activeElement.closest("dialog")`)).toBe(true);
});

test("nothing moves when the system asks for reduced motion", async ({ home }) => {
  const fade = `return getComputedStyle(document.querySelector("button")).transitionDuration`;
  const usual = await home.openWindow();
  expect(await usual.script(fade)).not.toBe("0s");
  await usual.close();

  home.file("user/.config/gtk-3.0/settings.ini", "[Settings]\ngtk-enable-animations=false\n");
  expect(await (await home.openWindow()).script(fade)).toBe("0s");
});
