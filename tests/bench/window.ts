// The window's part of `npm run bench`. It is no test, but drives the window as the tests do.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Home } from "../support/home.ts";
import type { Window } from "../support/window.ts";
import { median, report } from "./report.ts";

const IDLE_SECONDS = 30;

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

/** In percent of one core, over the app and its web view. */
async function idleLoad(window: Window) {
  const pids = execFileSync("pgrep", ["-g", String(window.driver.group)], { encoding: "utf8" });
  const ticksOf = (pid: string) => {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
    return Number(fields[11]) + Number(fields[12]);
  };
  const ticks = () =>
    pids
      .trim()
      .split("\n")
      .reduce((sum, pid) => sum + ticksOf(pid), 0);
  await pause(5000);
  const before = ticks();
  await pause(IDLE_SECONDS * 1000);
  // A tick is a hundredth of a second.
  return (ticks() - before) / IDLE_SECONDS;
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
