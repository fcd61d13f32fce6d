import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { importDeeds, manyDeeds } from "../support/deeds.ts";
import { DESKTOP, startDriver } from "../support/driver.ts";
import { expect, lockTrail, test } from "../support/index.ts";

test("a launch imports its path, and a second hands its own to the first", async ({ home }) => {
  const [shop, site] = [home.repository("shop"), home.repository("site")];
  shop.commit({ author: "heron <heron@example.com>" });
  site.commit({ author: "quill <quill@example.com>" });
  const window = await home.openWindow({ args: [shop.path] });
  await window.waitForText("heron", ".card");

  const launch = (path: string) =>
    once(home.start(DESKTOP, [path], { env: window.driver.env }), "exit");
  expect(await launch("site")).toEqual([0, null]);
  await window.waitForText("quill", ".card");

  await launch(home.folder("notes"));
  await window.waitForText(/notes.*not a git repository/i, "[role=alert]");
});

test("blank variables are as good as none", async ({ home }) => {
  await home.ok(["peer", "add", "heron"], { env: { WAKELINE_HOME: "" } });
  const env = { WAKELINE_HOME: "", WAKELINE_UI: process.env.WAKELINE_UI ?? "" };
  await (await home.openWindow({ env })).waitForText("heron", ".card");
});

test("commits made while the window was closed are there when it opens", async ({ home }) => {
  const repository = home.repository();
  repository.commit();
  await home.ok(["import", "git", repository.path]);
  repository.commit({ message: "Made overnight" });
  const window = await home.openWindow();
  await window.waitForText("Made overnight", ".feed");
});

test("an import shows progress, and Stop keeps what was read", async ({ home }) => {
  const COMMITS = 30_000;
  const repository = home.repository();
  const commit = (index: number) =>
    `commit refs/heads/main\ncommitter Ada <ada@example.com> ${1.7e9 + index} +0000\ndata 4\nStep\n`;
  const input = Array.from({ length: COMMITS }, (_, index) => commit(index)).join("\n");
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repository.path, env: home.env, input });

  const window = await home.openWindow();
  // The page presses Stop itself at the first report, so that the import cannot outrun this test.
  await window.script(`new MutationObserver((_, observer) => {
      if (!document.querySelector(".banner progress[max='${COMMITS}']")) return;
      document.querySelector(".banner button").click();
      observer.disconnect();
    }).observe(document.body, { subtree: true, childList: true, attributes: true })`);
  home.start(DESKTOP, [repository.path], { env: window.driver.env });
  await window.waitFor("[data-code=cancelled]");

  const { deeds } = await home.ok(["peer", "show", "ada"]);
  expect(deeds).toBeGreaterThan(0);
  expect(deeds).toBeLessThan(COMMITS);
  await home.ok(["verify"]);
});

test("a home from an older version shows its update, and then the team", async ({ home }) => {
  await importDeeds(home, manyDeeds("heron", 12_000));
  home.sql("UPDATE state SET fold_version = 1");

  // The update waits for the lock, so that it cannot outrun this test.
  const release = await lockTrail(home);
  const driver = await startDriver(home, [], {});
  const run = (script: string) => driver.post("/execute/sync", { script, args: [] });
  const shown = () => run("return document.body?.innerText");
  await expect.poll(shown).toContain("Opening this home");
  await run(`new MutationObserver(() => {
      if (document.querySelector("progress[max]")) window.update ??= document.body.textContent;
    }).observe(document.body, { subtree: true, childList: true })`);
  await release();

  await expect.poll(shown).toContain("12,000 pieces of work");
  expect(await run("return window.update")).toMatch(/Updating this home.* of 12,0\d\d events/s);
});

test("a corrupted trail is named in a window that stays usable", async ({ home }) => {
  const rubbish = "This is no database. ".repeat(500);
  const file = home.file("home/trail.sqlite", rubbish);
  const window = await home.openWindow();
  await window.waitForText("truncated or corrupted", "main");
  await window.click("Settings");
  await window.waitForText("Theme");
  expect(readFileSync(file, "utf8")).toBe(rubbish);
});

test("the window opens at the size that it was left at", async ({ home }) => {
  const first = await home.openWindow({ width: 1000, height: 700 });
  await first.close();
  const second = await home.openWindow();
  await expect.poll(() => second.script("return [innerWidth, innerHeight]")).toEqual([1000, 700]);
});
