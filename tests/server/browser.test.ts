// The cockpit in real Chromium.
import { join } from "node:path";
import type { Page } from "playwright-core";
import { sharedBrowser } from "../support/browser.ts";
import { expect, Home, test } from "../support/index.ts";
import { Machine } from "../support/machine.ts";
import { Server } from "../support/server.ts";
import { hookCommands } from "../support/settings.ts";

const visit = sharedBrowser();
const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
const PUSH = { tool_name: "Bash", tool_input: { command: "git push --force origin cart" } };

async function photograph(page: Page, name: string) {
  const folder = process.env.WAKELINE_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}

/** By how many pixels the screen is wider than the page. */
function overflow(page: Page) {
  return page.locator("main").evaluate((main) => {
    const widest = Math.max(main.scrollWidth, document.documentElement.scrollWidth);
    return Math.max(0, widest - screen.width);
  });
}

async function withAgent(home: Home, ...args: string[]) {
  await home.ok(["config", "set", "keep_text", "true"]);
  const server = await Server.start(home);
  const laptop = await new Machine().connect(server, "laptop", { args });
  const { agent } = await laptop.coder();
  await agent.boot();
  await agent.prompt({ prompt: "Add a cart to the shop" });
  return { server, laptop, agent, key: await server.key("ada", "operator") };
}

test("a key signs in, the page follows the home and its server, and revoking signs it out", async ({
  home,
}) => {
  const server = await Server.start(home);
  const { page, context, faults } = await visit(server, "wrong");
  await page.getByText("this server has no such key").waitFor();
  await photograph(page, "sign-in");
  const key = await server.key("ada", "operator");
  await page.getByLabel("Access key").fill(key);
  await page.keyboard.press("Enter");
  await page.getByText("No peers yet").waitFor();
  await photograph(page, "empty");
  expect(JSON.stringify(await context.storageState())).not.toContain(key);
  expect(await page.evaluate(() => document.cookie)).toBe("");

  // More tabs than a browser has connections to one server.
  let last = page;
  for (let tab = 0; tab < 6; tab++) {
    last = await context.newPage();
    await last.goto(server.url);
  }
  await home.ok(["peer", "add", "<b>heron</b>"]);
  for (const tab of [page, last]) await tab.getByText("<b>heron</b>").first().waitFor();

  await home.ok(["access", "revoke", "ada"]);
  await page.getByLabel("Access key").fill(await server.key("bo", "viewer"));
  await page.keyboard.press("Enter");
  await page.getByText("<b>heron</b>").first().waitFor();
  await server.kill();
  await page.getByText("The server does not answer.").waitFor();
  expect(faults).toEqual([]);
});

test("no screen asks for what its key may not do, and a viewer reads no prompt", async ({
  home,
}) => {
  const sample = new Home();
  const { home: made } = await sample.ok(["sample"]);
  await sample.ok(["backup", join(home.root, "sample.sqlite"), "--home", made]);
  await home.ok(["restore", join(home.root, "sample.sqlite")]);
  await sample.dispose();
  const { server, key } = await withAgent(home, "--peer", "remote");
  const { id, wake } = await home.ok(["peer", "show", "remote"]);

  for (const scope of ["operator", "viewer"] as const) {
    const { page, faults } = await visit(
      server,
      scope === "viewer" ? await server.key("guest", scope) : key,
      scope === "viewer" ? PHONE : {},
    );
    const card = page.locator(".card", { hasText: "remote" });
    await card.waitFor();
    await photograph(page, `${scope}-overview`);
    await card.click();
    const links = await page
      .locator("nav a")
      .evaluateAll((all) => all.map((a) => a.getAttribute("href")));
    expect(links.length).toBeGreaterThan(5);
    let seen = "";
    for (const link of [...links, `#/peers/${id}`, `#/wakes/${wake.seq}`, "#/digest"]) {
      await page.evaluate((hash) => (location.hash = hash!), link);
      await expect.poll(() => page.locator("main h1").count()).toBeGreaterThan(0);
      await expect.poll(() => page.locator("[aria-busy=true]").count()).toBe(0);
      expect(await page.getByRole("alert").allTextContents(), `${scope} ${link}`).toEqual([]);
      seen += await page.locator("main").textContent();
      await photograph(page, `${scope}-${link!.replace(/\W/g, "")}`);
      if (scope === "viewer") expect.soft(await overflow(page), `${link} on a phone`).toBe(0);
    }
    expect(seen.includes("Add a cart to the shop"), scope).toBe(scope === "operator");
    expect(seen, scope).not.toContain("Import sessions");
    expect(faults, scope).toEqual([]);
  }
});

test("on a phone, an operator allows a request and sends a message", async ({ home }) => {
  const { server, laptop, agent, key } = await withAgent(home, "--answers-from-server");
  const [hook] = hookCommands(laptop.home, "claude-code", laptop.shop.path, "PermissionRequest");
  const input = agent.payload("PermissionRequest", PUSH);
  const ask = async () => (await agent.exec("sh", ["-c", hook], { input })).stdout;
  expect(await ask(), "with no cockpit open").toBe("{}\n");
  await agent.hook("PostToolUse", PUSH);

  const { page, faults } = await visit(server, key, PHONE);
  await page.locator(".card", { hasText: "shop" }).waitFor();
  const decided = ask();
  await page.getByRole("button", { name: "Review" }).tap();
  await page.locator("[data-live-request]").getByText(PUSH.tool_input.command).waitFor();
  await photograph(page, "phone-request");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  const withKey = await fetch(`${server.url}/permissions`, {
    headers: { Authorization: `Bearer ${key}` },
  });
  expect(withKey.status, "a key alone is no browser's session").toBe(403);
  await page.getByRole("button", { name: "Allow once" }).tap();
  expect(JSON.parse(await decided).hookSpecificOutput.decision).toEqual({ behavior: "allow" });
  await expect
    .poll(async () => (await home.ok(["log", "--kind", "permission.answered"])).events)
    .toMatchObject([{ accessKey: "ada", refs: { verdict: "allowed" } }]);

  await page.getByRole("textbox", { name: /message/i }).fill("Mind the tax");
  await page.getByRole("button", { name: "Send" }).tap();
  await expect.poll(() => agent.hook("PostToolUse", PUSH)).toContain("Mind the tax");
  await photograph(page, "phone-message");
  expect(faults).toEqual([]);
});

test("a machine that did not opt in is never answered, and the browser is notified", async ({
  home,
}) => {
  const { server, agent, key } = await withAgent(home);
  const { page } = await visit(server, key, { permissions: ["notifications"] });
  await page.locator(".card", { hasText: "shop" }).waitFor();
  const shown: string[] = [];
  await page.exposeFunction("noteShown", (body: string) => shown.push(body));
  // A headless browser has no desktop to show one on, and its page always has the focus.
  await page.evaluate(`
    document.hasFocus = () => false;
    Notification = class { static permission = "granted"; constructor(_, { body }) { noteShown(body); } };
  `);
  expect(await agent.hook("PermissionRequest", PUSH)).toBeUndefined();
  await expect.poll(() => shown).toEqual([expect.stringContaining("shop")]);
  await expect.poll(() => page.title()).toBe("(1) Wakeline");
});
