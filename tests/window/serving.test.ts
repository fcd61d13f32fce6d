// Serving the window's own home, from Settings.
import { expect, test, until } from "../support/index.ts";

test("Settings serves the home with a key made there, until the window closes", async ({
  home,
}) => {
  await home.ok(["peer", "add", "heron"]);
  const window = await home.openWindow();
  await window.click("Settings");
  await window.type("Port", "0");
  await window.click("Start serving");
  const shown = (pattern: RegExp) =>
    until(`${pattern}`, async () => pattern.exec(await window.text())?.[0]);
  const url = await shown(/http:\/\/127\.0\.0\.1:\d+/);

  await window.click("Add a key…");
  await window.type("Name", "ada");
  await window.click("Add");
  const env = { WAKELINE_SERVER: url, WAKELINE_KEY: await shown(/wl_key\w{48}/) };
  expect((await home.ok(["roster"], { env })).peers).toMatchObject([{ name: "heron" }]);

  await window.close();
  await expect
    .poll(async () => (await home.run(["roster"], { env })).stderr)
    .toContain("did not answer");
});
