import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { importDeeds } from "../support/deeds.ts";
import { expect, test, type Window } from "../support/index.ts";

/** Each screen in the sidebar, and one peer's page. */
async function* everyScreen(window: Window, peer: string) {
  const routes = await window.script(
    `return [...document.querySelectorAll("nav a")].map((a) => a.hash)`,
  );
  for (const route of [...routes, `#/peers/${peer}`]) {
    await window.go(route);
    await window.settle();
    yield route;
  }
}

/** Of the app's own process, whose name Linux cuts to 15 bytes. */
function heapKilobytes({ driver }: Window) {
  const pid = Number(execFileSync("pgrep", ["-g", `${driver.group}`, "-x", "wakeline-deskto"]));
  return Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]);
}

const SIDEWAYS = `return [...document.querySelectorAll("html, header, main, .surface")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.innerText.slice(0, 60))`;

for (const [theme, width] of [
  ["light", 1440],
  ["dark", 900],
] as const) {
  test(`the sample team is accessible and fits, ${theme} at ${width} pixels`, async ({ home }) => {
    const window = await home.openWindow({ theme, width });
    await window.waitForText("Choose a repository");
    expect(await window.accessibilityViolations()).toEqual([]);
    await window.click("Try a sample team");
    await window.waitFor(".card");

    for await (const route of everyScreen(window, "heron")) {
      expect(await window.texts("[role=alert]"), route).toEqual([]);
      expect(await window.script(SIDEWAYS), route).toEqual([]);
      expect(await window.accessibilityViolations(), route).toEqual([]);
    }

    // The sample's request can be tried, and its answer reaches neither a hook nor the trail.
    await window.go("/");
    await window.waitForText("swift went silent in mid-turn", "[data-kind=silent]");
    await window.click("Review", "[data-kind=permission]");
    await window.waitForText(/a sample.*rm -rf db\/migrations\/old/, "[data-live-request]");
    await window.waitFor("[data-live-request] .primary:enabled");
    await window.click("Allow once");
    await window.waitForText(/would now run.*nothing runs/, "[data-side-panel]");
    expect(await window.texts("[role=alert]")).toEqual([]);
    expect((await window.call("log", { kind: "permission.answered" })).data.events).toEqual([]);
    await window.click("Close the side panel");

    await window.click("tern", ".card h3");
    await window.click("Open the run");
    await window.waitForText("Copy orders in batches", "[aria-label='What it did']");
    await window.waitForText("Finish the migration", "[aria-label='What it took on']");
    expect(await window.accessibilityViolations()).toEqual([]);

    await window.click("Leave the sample");
    await window.waitForText("Choose a repository");
    expect((await home.ok(["roster"])).total).toBe(0);
  });
}

test("long, right-to-left and hostile names and messages stay text", async ({ home }) => {
  const MARKUP = `<img src=x onerror="window.ran=true"> & <b>bold</b>`;
  const repository = home.repository("W".repeat(120));
  for (const [index, name] of [
    "W".repeat(150),
    "مهندس البرمجيات الأول",
    "evil\u202Egnp.exe",
  ].entries()) {
    repository.commit({
      author: `${name} <${index}@example.com>`,
      message: `${MARKUP} \u001b[31m\u202E ${"x".repeat(400)}`,
      files: { [`${"d".repeat(200)}/${index}.txt`]: "" },
    });
  }
  await home.ok(["import", "git", repository.path]);
  const { peers } = await home.ok(["roster", "--query", "WWW"]);
  const window = await home.openWindow({ width: 900 });
  await window.waitForText(MARKUP, ".feed");
  await window.waitForText("مهندس البرمجيات الأول", ".card");

  // However long a name is, the rest of its line can still be read.
  const pushedOut = `return [...document.querySelectorAll(".feed p")].filter((line) =>
    line.lastElementChild.getBoundingClientRect().right > line.getBoundingClientRect().right).length`;
  expect(await window.script(pushedOut)).toBe(0);

  for await (const route of everyScreen(window, peers[0].id)) {
    expect(await window.script(SIDEWAYS), route).toEqual([]);
    expect(await window.texts("main img, main b"), route).toEqual([]);
    const text = await window.text();
    expect(
      ["\u001b", "\u202E"].filter((control) => text.includes(control)),
      route,
    ).toEqual([]);
  }
});

test("a long history stays small, browsing writes nothing, and idling asks nothing", async ({
  home,
}) => {
  const window = await home.openWindow();
  async function sizesWith(peers: number) {
    const deeds = Array.from({ length: peers * 20 }, (_, index) => {
      const peer = index % 2 ? `peer-${(index >> 1) % peers}` : "heron";
      const at = new Date(Date.UTC(2024, 0, 1 + (index % 140)));
      return { peer, at, text: `Step ${index}`, directions: [`area/${index % 9}`] };
    });
    await importDeeds(home, deeds);
    await window.waitForText(`Peers ${peers + 1}`, "nav");
    const sizes: Record<string, number> = {};
    for await (const route of everyScreen(window, "heron")) {
      sizes[route] = await window.script(`return document.querySelectorAll("*").length`);
    }
    return sizes;
  }
  const few = await sizesWith(70);
  const kilobytes = heapKilobytes(window);
  for (const [route, size] of Object.entries(await sizesWith(700))) {
    expect(size, route).toBeLessThan(few[route] * 1.1);
  }
  // SQLite's page cache may fill meanwhile.
  expect(heapKilobytes(window) - kilobytes).toBeLessThan(40_000);

  await window.go("/peers");
  const { head } = await home.receipt(["status"]);
  await window.type("Find a peer", "peer-699");
  await expect.poll(() => window.texts("tbody th strong")).toEqual(["peer-699"]);
  await window.type("Find a peer", "e");
  await window.click("Work", "thead");
  await window.waitForText(/^heron/, "tbody tr:first-child strong");
  expect((await home.receipt(["status"])).head).toEqual(head);

  // The last write shows that calls are counted.
  await window.settle();
  const callsSent = () => window.script("return calls.sent");
  const beforeIdling = await callsSent();
  await pause(3000);
  expect(await callsSent()).toBe(beforeIdling);
  await home.ok(["peer", "add", "quill"]);
  await expect.poll(callsSent).toBeGreaterThan(beforeIdling);
});
