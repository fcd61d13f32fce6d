import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newPeer, queue } from "../review/team.ts";
import { expect, test, type Window } from "../support/index.ts";
import { Lane, project } from "../support/lanes.ts";

const HISTORY = "[aria-label='Name history']";

async function fill(
  window: Window,
  opener: string,
  fields: Record<string, string>,
  submit: string,
) {
  await window.click(opener);
  for (const [label, text] of Object.entries(fields)) await window.type(label, text);
  await window.click(submit);
  await expect.poll(() => window.texts("dialog form")).toEqual([]);
}

test("a name goes through veto and assent, the past shows the earlier one, and the export proves it", async ({
  home,
}) => {
  const bearer = await newPeer(home, "agent-3");
  const window = await home.openWindow();
  await window.go("/peers/agent-3");
  await fill(window, "Propose a name", { Name: "Fixer", Reason: "It mends things" }, "Propose");
  await fill(window, "Veto", { Reason: "Reads as a job title" }, "Veto");
  await fill(
    window,
    "Propose a name",
    { Name: "Heron", Reason: "Waits, then moves once" },
    "Propose",
  );
  const [, round] = /Round (\d+) is open.*“Heron”/.exec((await bearer.ok("self")).text)!;
  await bearer.ok("name", "assent", round, "--reason", "It fits");

  await window.waitForText("Heron", "h1");
  await window.waitForText(
    /Accepted Heron “It fits”.*Proposed Heron.*Vetoed Fixer by operator “Reads as a job title”.*Proposed Fixer/,
    HISTORY,
  );
  await window.click(`#${round}`, HISTORY);
  await window.waitForText("name.sketched", "dialog");
  await window.click("Close");

  // The record's span grows as the test runs, so step back until the slider is before the assent.
  let position = 1000;
  await expect
    .poll(async () => {
      await window.choose("Time", (position = position > 50 ? position - 50 : 950));
      await window.settle();
      return window.text("h1");
    })
    .toBe("agent-3");
  await window.waitForText(/^(?!.*Accepted)/s, HISTORY);
  await window.click("Back to live");
  await window.waitForText("Heron", "h1");

  const file = join(home.root, "heron.wakeline");
  await window.click("Export record");
  await window.click("Save as…");
  await window.answerFileDialog("Save the export", file);
  await window.waitForText("and wrote", "dialog");
  await window.click("Close");
  await window.click("Trail", "nav");
  await window.click("Check a bundle");
  const check = async (outcome: string) => {
    await window.click("Choose the file…");
    await window.answerFileDialog("Choose a bundle", file);
    await window.waitForText(outcome, "dialog");
  };
  await check("The chain holds");
  expect((await home.ok(["verify", "--bundle", file])).bundle.peers).toHaveLength(1);

  const bytes = readFileSync(file);
  bytes[bytes.indexOf("job title")] ^= 1;
  writeFileSync(file, bytes);
  await check("does not match its digest");
  expect((await home.refused(["verify", "--bundle", file])).code).toBe("chain_broken");
});

test("one screen holds the queue, and each kind of item can be settled from it", async ({
  home,
}) => {
  const repository = home.repository();
  for (const name of ["crew/max", "crew/max", "max"])
    repository.commit({ author: `${name} <team@example.com>` });
  await home.ok(["import", "git", repository.path]);
  const tern = await newPeer(home, "tern");
  const window = await home.openWindow();
  await window.go("/peers/tern");
  await window.waitForText("Never attested");
  await tern.record("commitment", "Publish the guide");
  await tern.attest({ commitments: [], habits: ["Owns the release"] });
  await window.waitForText(/Last attested.*Loss Publish the guide/, "[aria-label=Attestation]");

  await window.click("Names", "nav");
  await fill(window, "Propose a name", { Peer: "tern", Name: "Max", Reason: "Why not" }, "Propose");
  await window.waitForText("Max looks like max", "dialog");
  await window.click("Keep the proposal");
  await window.waitForText(/Proposed tern Max by operator/, "main");
  await window.type("Peer", "max");
  await window.click("Show its history");
  await window.waitForText("No name has been proposed", "[aria-label='Names of max']");
  expect(await window.accessibilityViolations()).toEqual([]);

  await window.click("Overview", "nav");
  await window.click("See self-audit");
  await window.waitForText("Publish the guide", "[aria-label=Losses]");
  await window.click("Show the whole team");
  await expect
    .poll(() => window.texts("main h2"))
    .toEqual(["Losses", "Unclassified", "Proposed names", "Likely the same peer"]);
  expect(await window.accessibilityViolations()).toEqual([]);
  for (const [kind, verdict] of [
    ["loss", "noted"],
    ["unclassified", "growth"],
  ]) {
    await window.click("Resolve", `[data-kind=${kind}]`);
    await window.choose("Verdict", verdict);
    await window.click("Resolve");
    await expect.poll(() => window.texts(`[data-kind=${kind}]`)).toEqual([]);
  }
  await fill(window, "Veto", { Reason: "Taken" }, "Veto");
  await window.click("Link", "[data-kind=link]");
  await window.waitForText("Nothing waits for review");
  expect(await queue(home)).toEqual([]);
  expect((await home.ok(["peer", "show", "max"])).name).toBe("crew/max");
  expect((await home.ok(["divergences", "tern"])).findings[0].class).toBe("GROWTH");
});

test("a peer's page declares an era, links and unlinks, and sets up the probe", async ({
  home,
}) => {
  for (const handle of ["heron", "heron-2"]) await home.ok(["peer", "add", handle]);
  const window = await home.openWindow();
  await window.go("/peers/heron");
  await window.click("Add an era");
  await window.type("Model", "gpt-5.2");
  await window.type("Since", "2025-06-01");
  await window.type("Capabilities", "vision, tools");
  await window.click("Add");
  await window.waitForText(
    /gpt-5.2 Jun 1, 2025 to now · vision, tools Entered/,
    "[aria-label=Models]",
  );

  await fill(window, "Link a peer", { Peer: "heron-2" }, "Link");
  await window.waitForText("@heron-2", "[aria-label='Linked peers']");
  await window.click("Unlink");
  await window.waitForText("No other record shares this card");

  await fill(window, "Baseline period", { Length: "3d" }, "Begin");
  await window.waitForText("In its baseline period until");
  expect(await window.accessibilityViolations()).toEqual([]);
});

test("a commit that either of two peers may have made is credited from the queue", async ({
  home,
}) => {
  const tree = project(home);
  const [heron, tern] = [await Lane.open(home, "heron", tree), await Lane.open(home, "tern", tree)];
  tree.commit({ message: "Parse dates" });
  await home.ok(["import", "git", tree.path]);
  const [{ id }] = (await home.ok(["review", "list"])).items;
  expect((await home.refused(["review", "resolve", id])).hint).toContain("credit accept");

  const window = await home.openWindow();
  await window.go("/review?peer=heron");
  await window.click("Not its work", "[data-kind=credit]");
  await window.waitForText("waits for review");
  await window.click("Show the whole team");
  await window.waitForText(/tern Commit \w+: Parse dates.*counts for Ada/, "[data-kind=credit]");
  await window.click("Credit it");
  await window.waitForText("waits for review");
  expect([await heron.deeds(), await tern.deeds()]).toMatchObject([[], [{ text: "Parse dates" }]]);
});
