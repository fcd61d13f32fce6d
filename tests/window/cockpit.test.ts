import { expect, type Home, Keys, test } from "../support/index.ts";

const HERON = "heron <heron@example.com>";
const opus = (version: string) => [
  `Co-Authored-By: Claude Opus ${version} <noreply@anthropic.com>`,
];

/** Four weeks of heron in the parser on one engine, then four in the queue on the next. */
function twoEras(home: Home) {
  const repository = home.repository();
  repository.commit({ at: "2025-03-01T12:00:00Z", message: "Start the project" });
  for (let week = 0; week < 8; week++) {
    const [folder, version] = week < 4 ? ["core/parser", "4.5"] : ["core/queue", "4.6"];
    repository.commit({
      author: HERON,
      at: new Date(Date.UTC(2025, 2, 4 + week * 14, 12)).toISOString(),
      message: `Step ${week} in ${folder}`,
      trailers: opus(version),
      files: { [`${folder}/step${week}.rs`]: "" },
    });
  }
  return repository;
}

test("a chosen repository becomes cards and a timeline, and stays current", async ({ home }) => {
  const repository = twoEras(home);
  const window = await home.openWindow();
  await window.click("Choose a repository");
  await window.answerFileDialog("Choose a Git repository", repository.path);

  await window.waitForText("8 pieces of work", ".card");
  expect(await window.texts(".card h3")).toEqual(["heron", "Ada"]);
  expect(await window.text(".card[aria-label=heron]")).toContain("Claude Opus 4.6");

  await window.openPeer("heron");
  await window.waitFor(".bar");
  expect(await window.texts(".bar")).toHaveLength(8);
  expect(await window.texts(".eras button")).toEqual(["Claude Opus 4.5", "Claude Opus 4.6"]);
  expect(await window.texts("[aria-label=Directions] tbody tr")).toEqual([
    expect.stringMatching(/^core\/parser 4 0 –/),
    expect.stringMatching(/^core\/queue 4 0 –/),
  ]);
  await window.waitForText("too little work here to tell a change from chance");

  await window.script(`document.querySelector(".bar[tabindex='0']").focus()`);
  await window.press(Keys.Home);
  await window.waitForText("core/parser 1", "[role=tooltip]");
  await window.press(Keys.Enter);
  await window.waitForText("Step 0 in core/parser", "dialog");
  expect(await window.texts("dialog li")).toHaveLength(1);

  await window.click("Zoom to this span");
  await window.waitForText("work each day");
  expect(await window.texts(".bar")).toHaveLength(1);
  await window.click("Zoom out");
  await window.click("As a table");
  await expect
    .poll(() => window.texts("table[aria-label='Work over time'] tbody tr"))
    .toHaveLength(8);

  repository.commit({ author: HERON, message: "Made while the window is open" });
  await window.waitForText("9 pieces of work");
  await window.waitForText("Made while the window is open", "[aria-label='On its record']");
});

test("a claim from the CLI goes stale by itself, and a dead agent lapses", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const window = await home.openWindow();
  await window.waitForText("Not running", ".card");

  // The fresh state may be brief on a loaded machine, so the page itself notes each state it shows.
  await window.script(`window.states = new Set();
    new MutationObserver(() => document.querySelectorAll("[data-claim]").forEach((badge) => states.add(badge.dataset.state)))
      .observe(document.body, { subtree: true, childList: true, attributes: true })`);
  const agent = home.start("sleep", ["600"]);
  const { token } = await home.ok(["wake", "heron", "--pid", String(agent.pid)]);
  await home.ok(["record", "Migrate billing", "--kind", "commitment"], { token });
  const source = `file:${home.file("report.txt", "212 passed")}`;
  const claim = ["claim", "add", "Tests are green", "--next", "Run them again", "--ttl", "10s"];
  await home.ok([...claim, "--source", source], { token });

  await window.waitFor("[data-claim][data-state=stale]");
  expect(await window.script("return [...states]")).toEqual(["fresh", "stale"]);
  await window.click("Stale: Tests are green", ".card");
  expect(await window.text("dialog")).toMatch(
    /file:.*report.txt.* Checked .* Good for 10s.* Run them again Tier Shared/,
  );
  await window.click("Close");

  await home.stop(agent);
  await window.waitForText("Crashed", ".card");
  await window.waitForText("Migrate billing", "[data-kind=lapsed]");

  await window.click("Dismiss", "[data-kind=lapsed]");
  await expect.poll(() => window.texts("[data-kind=lapsed]")).toEqual([]);
  const { items } = await home.ok(["attention"]);
  expect(items.map((item: any) => item.kind)).not.toContain("lapsed");
});

test("the Overview narrows to one repository, and dismisses only its items", async ({ home }) => {
  for (const [name, peer] of Object.entries({ shop: "heron", site: "quill" })) {
    const repository = home.repository(name);
    repository.commit({ author: `${peer} <${peer}@example.com>` });
    await home.ok(["import", "git", repository.path]);
    const { token } = await home.ok(["wake", peer]);
    for (const text of ["The build is green", "Staging is quiet"]) {
      await home.ok(["claim", "add", text, "--ttl", "1s", "--next", "Look again"], { token });
    }
  }
  const window = await home.openWindow();
  await expect.poll(() => window.texts("[data-kind=stale]")).toHaveLength(4);

  const [shop] = (await home.ok(["repository", "list"])).repositories;
  await window.choose("Repository", shop.id);
  await expect.poll(() => window.texts(".card h3")).toEqual(["heron"]);
  await window.click("Dismiss all");
  await window.waitForText("Nothing needs you");
  const { items } = await home.ok(["attention"]);
  expect(items.map((item: any) => item.peer.name)).toEqual(["quill", "quill"]);
});
