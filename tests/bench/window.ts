// The window's part of `npm run bench`. It is no test, but drives the window as the tests do.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Home } from "../support/home.ts";
import { Night } from "../support/night.ts";
import type { Window } from "../support/window.ts";
import { median, report } from "./report.ts";

/** Long enough to hold several rounds of reading the work trees. */
const IDLE_SECONDS = 120;

async function inWindow<T>(path: string | null, work: (window: Window, home: Home) => Promise<T>) {
  const home = new Home();
  home.env.WAKELINE_HOME = path ?? home.path;
  try {
    await home.ok(["status"]);
    return await work(await home.openWindow(), home);
  } finally {
    await home.dispose();
  }
}

/** The time of the first frame in which `condition` holds in the page. */
const frameWhere = (condition: string) =>
  `new Promise(function look(found) { ${condition} ? found(Date.now()) : requestAnimationFrame(() => look(found)) })`;

async function firstPaint(window: Window) {
  const paint = `performance.getEntriesByName("first-contentful-paint")[0]`;
  const at = await window.script(
    `await ${frameWhere(paint)}; return performance.timeOrigin + ${paint}.startTime`,
  );
  return at - window.driver.launchedAt;
}

async function firstCards(window: Window) {
  const at = await window.script(`return ${frameWhere(`document.querySelector(".card")`)}`);
  return at - window.driver.launchedAt;
}

async function writeToScreen(window: Window, home: Home) {
  await home.run(["wake", "end", "peer-197", "--reason", "Benchmark"]);
  const { token } = await home.ok(["wake", "peer-197"]);
  const delays = [];
  for (let round = 0; round < 21; round++) {
    await pause(700);
    const text = `Ping ${Date.now()}`;
    await window.script(
      `window.shown = ${frameWhere(`document.body.textContent.includes("${text}")`)}`,
    );
    const { asOf } = await home.receipt(["record", text], { token });
    delays.push((await window.script("return window.shown")) - Date.parse(asOf));
  }
  return median(delays);
}

/** In percent of one core, over the app, its web view and the programs that they run, such as Git. */
async function idleLoad(window: Window) {
  const group = () =>
    execFileSync("pgrep", ["-g", String(window.driver.group)], { encoding: "utf8" }).split("\n");
  const atFirst = group();
  await pause(5000);
  // Those that last. A run of Git is counted in its parent's time.
  const pids = group().filter((pid) => pid && atFirst.includes(pid));
  const ticksOf = (pid: string) => {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
    // Its own time and that of the children it has waited for, in user and in kernel mode.
    return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
  };
  const ticks = () => pids.reduce((sum, pid) => sum + ticksOf(pid), 0);
  const before = ticks();
  await pause(IDLE_SECONDS * 1000);
  // A tick is a hundredth of a second.
  return (ticks() - before) / IDLE_SECONDS;
}

/** From the start of a hook's process to the frame that shows its question. */
async function hookToScreen(window: Window, night: Night) {
  const agent = night.agent("tern");
  const delays = [];
  for (let round = 0; round < 21; round++) {
    await agent.prompt();
    await pause(1500);
    const question = `Is it round ${round}?`;
    const list = `document.querySelector("[aria-label='Needs you']")`;
    await window.script(
      `window.shown = ${frameWhere(`${list}.textContent.includes("${question}")`)}`,
    );
    const firedAt = Date.now();
    await agent.stop({ last_assistant_message: question });
    delays.push((await window.script("return window.shown")) - firedAt);
  }
  return median(delays);
}

/** Ten agents are connected, and each has a work tree with a commit and a passing check. */
export async function measureNight() {
  const home = new Home();
  try {
    const night = await Night.begin(home);
    for (const coder of Object.values(night.coders)) {
      await coder.commit(`Work of ${coder.name}`);
      await home.ok(["survey", coder.name]);
    }
    const window = await home.openWindow();
    report("Window, idle with ten agents", await idleLoad(window), "% CPU", 1);
    report("Window, a hook on screen", await hookToScreen(window, night), "ms", 100);
  } finally {
    await home.dispose();
  }
}

async function largestPage(window: Window, home: Home) {
  const { id } = await home.ok(["peer", "show", "peer-7"]);
  const sizes = [];
  for (const route of ["/", "/peers", `/peers/${id}`, "/trail"]) {
    await window.go(route);
    await pause(500);
    await window.settle();
    sizes.push(await window.script(`return document.querySelectorAll("*").length`));
  }
  return Math.max(...sizes);
}

export async function measure(homes: string, events: number) {
  const [small, large] = [10_000, events].map((size) => join(homes, `${size}-200`));
  const [paints, cards]: number[][] = [[], []];
  for (let round = 0; round < 5; round++) {
    paints.push(await inWindow(null, firstPaint));
    cards.push(await inWindow(large, firstCards));
  }
  report(`Window, first cards at ${events} events`, median(cards), "ms", 1.5, [
    "first paint of an empty home",
    median(paints),
  ]);
  await measureNight();
  const smallPage = await inWindow(small, largestPage);
  await inWindow(large, async (window, home) => {
    report(
      "Window, another process's write on screen",
      await writeToScreen(window, home),
      "ms",
      100,
    );
    report("Window, idle", await idleLoad(window), "% CPU", 1);
    report("Window, largest page", await largestPage(window, home), "elements", 1.5, [
      "at 10000",
      smallPage,
    ]);
  });
}
