import { expect, Keys, test, until } from "../support/index.ts";
import { project } from "../support/lanes.ts";

test("Settings manages direction mappings, checks and watched folders", async ({ home }) => {
  const repository = home.repository();
  repository.commit({ files: { "docs/guide.md": "", "README.md": "" } });
  await home.ok(["import", "git", repository.path]);
  const window = await home.openWindow();
  await window.click("Settings");

  await window.click("Add a direction");
  await window.type("Name", "docs v1.0");
  await window.type("Globs", "docs/[");
  await window.click("Save");
  await window.waitForText("docs/[", "dialog [role=alert]");
  await window.type("Globs", `docs/**${Keys.Enter}${Keys.Enter} *.md `);
  await window.click("Save");
  await window.waitForText("docs v1.0 docs/**, *.md");
  expect((await home.ok(["drift", "ada"])).directions).toMatchObject([
    { direction: "docs v1.0", v: 1 },
  ]);
  await window.click("Remove", "[aria-label='Direction mappings']");
  await window.click("Remove", "dialog");
  await expect.poll(async () => (await home.ok(["drift", "ada"])).directions).toHaveLength(2);

  await window.click("Add a check");
  await window.type("Name", "unit");
  await window.type("Command", "true");
  await window.click("Save");
  await window.click("Edit", "[aria-label=Checks]");
  await window.type("Time limit", "90s");
  await window.click("Save");
  await expect
    .poll(async () => (await home.ok(["config", "show"])).values.checks)
    .toEqual({ unit: { command: "true", timeout: "90s" } });

  await home.ok(["config", "set", "checks.unit.command", "make test"]);
  await window.waitForText("make test", "[aria-label=Checks]");

  for (const isOn of [true, false]) {
    await window.click("Keep excerpts of prompts, answers, plans and commands");
    await expect.poll(async () => (await home.ok(["config", "show"])).values.keep_text).toBe(isOn);
    await window.settle();
  }

  await window.click("Watch");
  await expect
    .poll(async () => (await home.ok(["repository", "list"])).repositories[0].locations)
    .toMatchObject([{ watched: false }]);
});

test("no form replaces anything until the operator agrees", async ({ home }) => {
  const shop = project(home, "shop");
  for (const peer of ["heron", "quill"]) await home.ok(["peer", "add", peer]);
  await home.ok(["import", "git", shop.path]);
  await home.ok(["worktree", "adopt", "heron", "--dir", shop.path]);
  await home.ok(["config", "set", "checks.unit.command", "make test"]);
  await home.ok(["profile", "set", "claims", "last", "--peer", "heron"]);
  await home.ok(["probe", "baseline", "heron", "--for", "7d"]);
  const window = await home.openWindow();
  const command = async () => (await home.ok(["config", "show"])).values.checks.unit.command;
  async function expectAsked(replaced: string, submit: string) {
    await window.waitForText(replaced, ".replaces");
    await window.click(submit, "dialog");
    expect(await window.script("return document.activeElement.labels[0].innerText")).toContain(
      "Replace it",
    );
    await window.click("Replace it");
    await window.click(submit, "dialog");
    await expect.poll(() => window.texts("dialog")).toEqual([]);
  }

  await window.go("/settings");
  await window.click("Add a check");
  await window.type("Name", " unit ");
  await window.type("Command", "true");
  await expectAsked("A check of this name exists: make test", "Save");
  expect(await command()).toBe("true");

  await window.click("Edit", "[aria-label=Checks]");
  await window.type("Command", "make all");
  await home.ok(["config", "set", "checks.unit.command", "make lint"]);
  await expectAsked("changed elsewhere: make lint", "Save");
  expect(await command()).toBe("make all");

  await window.click("Adopt a peer in shop");
  await window.type("Peer", "quill");
  await expectAsked("heron is this work tree's peer", "Adopt");

  await window.click("Add a preference");
  await window.choose("Where", "one-peer");
  await window.type("Peer", "heron");
  await window.choose("Part", "claims");
  await expectAsked("already: last", "Save");

  await window.go("/peers/heron");
  await window.click("Baseline period");
  await expectAsked("Its present period", "Begin");
});

test("the desktop hears of nothing, or of all that needs the operator, as they choose", async ({
  home,
}) => {
  async function lapse(peer: string) {
    const agent = home.start("sleep", ["600"]);
    await home.ok(["peer", "add", peer]);
    const { token } = await home.ok(["wake", peer, "--pid", String(agent.pid)]);
    await home.ok(["record", "Migrate billing", "--kind", "commitment"], { token });
    await home.stop(agent);
    await window.waitForText(peer, "[data-kind=lapsed]");
  }
  const window = await home.openWindow();
  let heard = "";
  const monitor = home.start("dbus-monitor", ["--address", window.driver.busAddress]);
  monitor.stdout!.on("data", (chunk) => (heard += chunk));
  await until("the bus monitor", () => heard);

  async function choose(choice: string) {
    await window.click("Settings");
    await window.choose("Desktop notifications", choice);
    await window.click("Overview");
    await window.setFocus(false);
  }

  await choose("off");
  await lapse("heron");
  await expect.poll(() => window.title()).toBe("(1) Wakeline");
  await choose("on");
  await lapse("quill");

  await expect.poll(() => heard).toContain("quill crashed");
  expect(heard).not.toContain("heron");

  const { token } = await home.ok(["wake", "quill"]);
  await home.ok(["attest", home.file("beliefs.json", '{"commitments": []}')], { token });
  await expect.poll(() => heard).toContain("quill attested without");
});
