// The cockpit in real Chromium.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type BrowserContextOptions, chromium } from "playwright-core";
import { afterAll } from "vitest";
import type { Server } from "./server.ts";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];

function findChromium() {
  const folders = process.env.PATH!.split(delimiter);
  const found = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  if (!found) throw new Error("chromium is not on the PATH. `npm test` installs it.");
  return found;
}

/** One browser for all the tests of a file. Each visit has a profile of its own. */
export function sharedBrowser() {
  const launched = chromium.launch({ executablePath: findChromium(), args: QUIET });
  afterAll(async () => (await launched).close());

  return async function visit(server: Server, key: string, options: BrowserContextOptions = {}) {
    const context = await (await launched).newContext(options);
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    /** Scripts that failed, breaches of the CSP, and operations that were refused as closed. */
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("response", (response) => {
      if (response.status() === 403) faults.push(response.url());
    });
    await page.goto(server.url);
    await page.getByLabel("Access key").fill(key);
    await page.getByRole("button", { name: "Sign in" }).click();
    return { page, context, faults };
  };
}
