import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { type Driver, startDriver } from "./driver.ts";
import type { Home } from "./home.ts";
import { CLICK_MISSED, FIND_CONTROL, GUARD_CLICK, WATCH_CALLS } from "./page-scripts.ts";
import { until } from "./until.ts";

export interface WindowOptions {
  args?: string[];
  env?: NodeJS.ProcessEnv;
  /** The system's theme, which the app follows. */
  theme?: "light" | "dark";
  width?: number;
  height?: number;
}

/** WebDriver's codes for keys that type nothing. */
export const Keys = {
  Backspace: "\uE003",
  Tab: "\uE004",
  Enter: "\uE007",
  Shift: "\uE008",
  Control: "\uE009",
  Alt: "\uE00A",
  Escape: "\uE00C",
  End: "\uE010",
  Home: "\uE011",
  Left: "\uE012",
  Up: "\uE013",
  Right: "\uE014",
  Down: "\uE015",
};

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

/** The real desktop app. Every action first waits for what it acts on. */
export class Window {
  readonly driver: Driver;

  private constructor(driver: Driver) {
    this.driver = driver;
  }

  static async open(home: Home, { args = [], env, theme, width, height }: WindowOptions = {}) {
    const GTK_THEME = theme === "dark" ? "Adwaita:dark" : "Adwaita";
    const window = new Window(await startDriver(home, args, { GTK_THEME, ...env }));
    // Opening journals the operator's profile, which must not land in the middle of a test.
    await window.waitFor("[data-layout=settled]");
    await window.script(WATCH_CALLS);
    if (width) await window.resize(width, height);
    return window;
  }

  /** Runs a function body in the page. It may `await`, and finds `args` in `arguments`. */
  async script(body: string, ...args: unknown[]): Promise<any> {
    const script = `return (async function () { ${body} }).apply(null, arguments)`;
    return this.driver.post("/execute/sync", { script, args });
  }

  /** Calls an operation over the window's IPC. Returns the receipt, or `{ error }`. */
  call(operation: string, request: object = {}) {
    return this.invoke("call", { operation, request });
  }

  /** Calls any Tauri command. Returns its result, or `{ error }`. */
  invoke(command: string, args: object = {}) {
    // Wrapped in a list, because WebDriver takes a top-level `error` for a failure of its own.
    const body = `return [await __TAURI_INTERNALS__.invoke(...arguments).catch((error) => ({ error }))]`;
    return this.script(body, command, args).then(([result]) => result);
  }

  /** Goes to a route, such as `/peers`, and waits until the page has heard of it. */
  async go(route: string) {
    const body = `const before = location.hash;
      location.hash = arguments[0];
      if (location.hash === before) return;
      await new Promise((done) => addEventListener("hashchange", () => done(), { once: true }))`;
    await this.script(body, route);
  }

  /** The visible text of each element that matches, with its white space collapsed. */
  texts(selector: string): Promise<string[]> {
    const body = `return [...document.querySelectorAll(arguments[0])]
      .map((node) => (node.innerText ?? node.textContent).replace(/\\s+/g, " ").trim())`;
    return this.script(body, selector);
  }

  async text(selector = "body") {
    return (await this.texts(selector)).join("\n");
  }

  async waitFor(selector: string) {
    await until(selector, async () => (await this.texts(selector)).length > 0);
  }

  async waitForText(wanted: string | RegExp, selector = "body") {
    await until(`"${wanted}" in ${selector}`, async () => {
      const text = await this.text(selector);
      if (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text)) return true;
      throw new Error(`It shows: ${text}`);
    });
  }

  /** Clicks the button, link or box with this text or label, optionally inside a selector. */
  async click(name: string, within?: string) {
    const kinds = "button, a, summary, input, [role=button], [role=option]";
    await this.onControl(name, within, kinds, async (element, found) => {
      await this.script(GUARD_CLICK, found);
      await this.driver.post(`${element}/click`);
      // A click that reloads the page may leave nobody to ask.
      if (await this.script(CLICK_MISSED).catch(() => false)) throw new Error("The control moved.");
    });
  }

  /** Goes from a peer's row on the Overview, through the side panel, to its page. */
  async openPeer(name: string) {
    await this.click(name, ".card h3");
    await this.click("Open its page", "[data-side-panel]");
  }

  /** Replaces the text of the field with this label. */
  async type(label: string, text: string, within?: string) {
    await this.onControl(label, within, "input, textarea", async (element) => {
      await this.driver.post(`${element}/clear`);
      await this.driver.post(`${element}/value`, { text });
    });
  }

  /** Sets the slider, list or date field with this label, as a user's choice would. */
  async choose(label: string, value: string | number, within?: string) {
    const body = `const [control, value] = arguments; control.value = value;
      for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));`;
    await this.onControl(label, within, "input, select", (_, found) =>
      this.script(body, found, value),
    );
  }

  /** Presses keys together, such as `press(Keys.Control, "k")`. */
  async press(...keys: string[]) {
    const actions = [
      ...keys.map((value) => ({ type: "keyDown", value })),
      ...keys.toReversed().map((value) => ({ type: "keyUp", value })),
    ];
    await this.driver.post("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  /** What a paste gives. */
  async clipboard(): Promise<string> {
    await this.script(
      `window.sink = document.body.appendChild(document.createElement("textarea")); sink.focus()`,
    );
    await this.press(Keys.Control, "v");
    const pasted = await until("a paste", () => this.script("return sink.value"));
    await this.script("sink.remove()");
    return pasted;
  }

  /** Answers the native file or folder dialog with this title. */
  async answerFileDialog(title: string, path: string) {
    const { xdotool } = this.driver;
    const find = () => xdotool("search", "--onlyvisible", "--name", title).catch(() => "");
    const dialog = await until(`the dialog "${title}"`, find);
    // GTK accepts no path in its Recent view. It completes a path as it is typed, which garbles
    // it, unless the cursor is before another letter.
    await xdotool("windowfocus", "--sync", dialog, "key", "alt+Home", "sleep", "0.5");
    await xdotool("key", "ctrl+l", "sleep", "0.5", "key", "ctrl+a", "question", "Home");
    await xdotool("type", path);
    await xdotool("key", "Delete");
    await until("the dialog to close", async () => {
      if (!(await find())) return true;
      await xdotool("key", "Return");
      // A key that is pressed while the dialog closes would reach the page.
      for (let looks = 0; looks < 30 && (await find()); looks++) await sleep(100);
    });
  }

  /** The title of the desktop's window, which is not the page's. */
  async title() {
    return this.driver.xdotool("getwindowname", await this.onDesktop());
  }

  /** Gives the desktop's focus to the window, or takes it away. */
  async setFocus(wanted: boolean) {
    const { xdotool } = this.driver;
    // With no window manager, the window under the pointer counts as having the focus.
    if (!wanted) await xdotool("mousemove", "1919", "1599");
    await until("the focus to move", async () => {
      const root = () => xdotool("search", "--maxdepth", "0", "--name", "");
      await xdotool("windowfocus", await (wanted ? this.onDesktop() : root()));
      return (await this.script("return document.hasFocus()")) === wanted;
    });
  }

  private onDesktop() {
    return this.driver.xdotool("search", "--onlyvisible", "--name", "Wakeline$");
  }

  async resize(width: number, height = 900) {
    const size = [String(width), String(height)];
    await until("the window to resize", async () => {
      await this.driver.xdotool("windowsize", await this.onDesktop(), ...size);
      return this.script(`return innerWidth === ${width} && innerHeight === ${height}`);
    });
  }

  /** Waits until every call is answered, and its answer is on the page. */
  async settle() {
    const body = `${WATCH_CALLS}
      const { answered } = calls;
      await document.fonts.ready;
      await new Promise((done) => setTimeout(requestAnimationFrame, 20, done));
      return calls.sent === answered && !document.querySelector("[aria-busy=true]")`;
    await until("the page to finish loading", () => this.script(body));
  }

  async screenshot(path: string) {
    await this.settle();
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, await this.driver.get("/screenshot"), "base64");
  }

  /** What axe-core finds serious or critical on the page, one line for each element. */
  async accessibilityViolations(): Promise<string[]> {
    await this.settle();
    if (await this.script("return !window.axe")) await this.script(axe.source);
    return this.script(`const { violations } = await axe.run({ resultTypes: ["violations"] });
      return violations.filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map((node) => id + ": " + node.html + node.failureSummary))`);
  }

  close() {
    return this.driver.stop();
  }

  private async onControl(
    name: string,
    within: string | undefined,
    kinds: string,
    act: (elementPath: string, found: object) => Promise<unknown>,
  ) {
    await until(`the control "${name}"`, async () => {
      const found = await this.script(FIND_CONTROL, name, within ?? null, kinds);
      if (!found) throw new Error(`The page shows: ${await this.text()}`);
      await act(`/element/${found[ELEMENT]}`, found);
      return true;
    });
  }
}
