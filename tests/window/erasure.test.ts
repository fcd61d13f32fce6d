import { join } from "node:path";
import { absent, threeAuthors, traces } from "../support/erasure.ts";
import { expect, test, type Window } from "../support/index.ts";

async function confirm(window: Window) {
  await window.click("I understand");
  await window.click("Erase for good");
  await window.waitForText("Complete", "dialog [role=status]");
  await window.click("Done");
}

test("while the window is open, no file holds two erased peers, even after a rebuild and an import", async ({
  home,
}) => {
  const { repository, zephyr, words } = await threeAuthors(home);
  const secrets = [...words.zephyr, ...words.osgood];
  await home.ok(["peer", "add", "tern"]);
  await home.ok(["peer", "link", "tern", "Zephyrine Quagmire"]);
  await home.ok(["wake", "Zephyrine Quagmire"]);
  const window = await home.openWindow();
  expect(absent(home, secrets)).toEqual([]);

  await window.openPeer("Zephyrine Quagmire");
  await window.click("Erase…");
  await window.waitForText(/wombat.*Its run ends first.*tern Linked.*Out of reach/, "dialog");
  expect(await window.accessibilityViolations()).toEqual([]);
  await window.click("Cancel");
  expect((await home.ok(["erasure", "list"])).total).toBe(0);
  await window.click("Erase…");
  await confirm(window);
  await window.click("Osgood Thackeray", "main");
  await window.click("Erase…");
  await confirm(window);
  expect(traces(home, secrets)).toEqual([]);

  await home.ok(["rebuild"]);
  repository.commit({ author: zephyr, message: "More of the xylophonic cache" });
  repository.commit({ author: "Heron <heron@example.com>", message: "Carry on alone" });
  await home.ok(["import", "git", repository.path]);
  await window.click("Overview");
  await window.waitForText("Carry on alone");
  await expect.poll(() => window.texts(".card h3")).toEqual(["Heron"]);
  expect(traces(home, secrets)).toEqual([]);
  await home.ok(["verify"]);
});

test("Settings backs up and restores, and an erased secret and operator stay erased", async ({
  home,
}) => {
  await home.ok(["peer", "add", "heron"], { env: { USER: "wilhelmina" } });
  const { token } = await home.ok(["wake", "heron"]);
  const { seq } = await home.ok(["record", "The door code is zanzibar-7"], { token });
  const file = join(home.root, "team.sqlite");
  const window = await home.openWindow();
  await window.click("Settings");
  await window.click("Back up…");
  await window.answerFileDialog("Save the backup", file);
  await window.waitForText(file, "[aria-label=Backup]");

  await home.ok(["peer", "add", "tern"]);
  await window.click("Trail");
  await window.click(`#${seq}`, "main");
  await window.click("Erase its text…");
  await window.waitForText("zanzibar-7", "[aria-label='What goes']");
  await confirm(window);
  await window.click("Settings");
  await window.click("Erase…", "[aria-label=Operators] li:last-child");
  await window.waitForText("wilhelmina", "[aria-label='What goes']");
  await confirm(window);

  await window.click("Restore…");
  await window.answerFileDialog("Choose a backup", file);
  await window.click("Restore", "dialog");
  await window.waitForText("applied 2 erasures and ended 1 run", "[aria-label=Backup]");
  await window.click("Overview");
  await expect.poll(() => window.texts(".card h3")).toEqual(["heron"]);
  expect(traces(home, ["anzibar", "wilhelmina"])).toEqual([]);
});

test("a restored check waits in Settings until it is allowed", async ({ home }) => {
  const [other, file] = [["--home", join(home.root, "other")], join(home.root, "team.sqlite")];
  await home.ok(["peer", "add", "heron", ...other]);
  await home.ok(["config", "set", "checks.tests.command", "npm test", ...other]);
  await home.ok(["backup", file, ...other]);
  await home.ok(["peer", "add", "tern"]);
  const approved = async () => (await home.ok(["config", "show"])).values.checks.tests.approved;

  const window = await home.openWindow();
  await window.click("Settings");
  await window.click("Restore…");
  await window.answerFileDialog("Choose a backup", file);
  await window.click("Restore", "dialog");
  await window.waitForText("Restored config.toml", "[aria-label=Backup]");
  await window.waitForText("npm test", "[aria-label='Checks that wait']");
  expect(await approved()).toBe(false);

  await window.click("Allow", "[aria-label='Checks that wait']");
  await expect.poll(approved).toBe(true);
  await expect.poll(() => window.texts("[aria-label='Checks that wait']")).toEqual([]);
});
