import { expect, test } from "../support/index.ts";

const BACKGROUND = "return getComputedStyle(document.body).backgroundColor";
const LIGHT = "rgb(246, 247, 249)";
const DARK = "rgb(14, 17, 22)";

test("the theme follows the system until the operator chooses one", async ({ home }) => {
  const window = await home.openWindow({ theme: "dark", width: 900 });
  expect(await window.script(BACKGROUND)).toBe(DARK);

  await window.click("Settings");
  await window.choose("Theme", "light");
  await expect.poll(() => window.script(BACKGROUND)).toBe(LIGHT);
  expect(await window.accessibilityViolations()).toEqual([]);
});

test("the page can run no inline script and use no command beyond its own", async ({ home }) => {
  const window = await home.openWindow();
  const blocked = await window.script(`
    const violation = new Promise((resolve) => addEventListener("securitypolicyviolation", resolve));
    document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    return [(await violation).effectiveDirective, window.ran ?? false]`);
  expect(blocked).toEqual(["script-src-elem", false]);

  for (const command of ["plugin:event|emit", "plugin:window|close", "plugin:dialog|message"]) {
    expect((await window.invoke(command)).error).toContain("not allowed");
  }
});
