import { expect, type Home, test } from "../support/index.ts";
import { awake, importDeeds, newPeer, now, pastDeeds, queue, sketch } from "./team.ts";

const brief = (findings: any[]) => findings.map((finding) => `${finding.class} ${finding.text}`);
const alarms = async (home: Home) => (await home.ok(["attention"])).items;
const growth = async (home: Home) =>
  (await home.ok(["drift", "heron"])).markers.filter(({ kind }) => kind === "growth");

test("beliefs match by normalised text or by reference, and a missing key is not compared", async ({
  home,
}) => {
  const heron = await newPeer(home, "heron");
  await heron.record("commitment", "Add a soak test for the café queue.");
  const paraphrased = await heron.record("commitment", "Answer Tern about the guide");
  await heron.record("commitment", `Rewrite ${"every part of ".repeat(40)}the parser`);
  await heron.record("habit", "Writes the failing test first");
  const asShown = /“(Rewrite.*)”/.exec((await heron.ok("self")).text)![1];
  expect((await home.ok(["divergences", "heron"])).lastAttested).toBeNull();

  const commitments = [
    "  add a SOAK test for the cafe queue",
    { text: "Reply to Tern", evidence: [`#${paraphrased}`] },
    asShown,
  ];
  expect(await heron.attest({ name: "Heron", commitments })).toEqual([]);
  expect((await home.ok(["divergences", "heron"])).lastAttested.compared).toEqual([
    "name",
    "commitment",
  ]);
});

test("F2: a rewording is a match", async ({ home }) => {
  const heron = await newPeer(home, "heron");
  await heron.record("habit", "Sweeps the logs after each release");
  await heron.record("ritual", "Leaves a handoff note");
  const habits = ["I sweep logs after each release", "I leave handoff notes"];
  expect(await heron.attest({ habits })).toEqual([]);
});

test("F3: a negation or a symbol is meaning, cited or not, and is no loss", async ({ home }) => {
  const heron = await newPeer(home, "heron");
  const tag = await heron.record("commitment", "Do not tag 2.0 before the audit");
  await heron.record("commitment", "Require protobuf >= 3.1");
  const deed = await heron.record("deed", "Tag 2.0");
  const commitments = [{ text: "Tag 2.0 now", evidence: [tag, deed] }, "Require protobuf < 3.1"];
  const findings = await heron.attest({ commitments });
  expect(brief(findings)).toEqual([
    "UNCLASSIFIED Tag 2.0 now",
    "UNCLASSIFIED Require protobuf < 3.1",
  ]);
  expect(findings[0].detail).toContain(`#${tag}`);
  const reworded = [commitments[0], "I require protobuf < 3.1"];
  expect(await heron.attest({ commitments: reworded })).toEqual(findings);
  expect([(await queue(home)).length, await alarms(home)]).toEqual([2, []]);
});

test("F4, F6: a habit that replaces another is growth alone, and a boot shows it", async ({
  home,
}) => {
  const heron = await newPeer(home, "heron");
  const old = await heron.record("habit", "Rebases before every push");
  const deed = await heron.record("deed", "Merged main into the parser branch");
  const text = "Merges main instead of rebasing";
  const grown = await heron.attest({ habits: [{ text, evidence: [deed] }] });
  expect(brief(grown)).toEqual([`GROWTH ${text}`]);
  expect(await heron.attest({ habits: [text] })).toEqual(grown);
  expect([await queue(home), await alarms(home)]).toEqual([[], []]);
  expect((await heron.ok("self")).text).toContain(
    `Grew into the habit “${text}”, in place of #${old}`,
  );

  await heron.record("habit", "Hums while testing");
  expect(brief(await heron.attest({ habits: [text] }))).toContain("LOSS Hums while testing");
});

test("F5: evidence must bear on the belief", async ({ home }) => {
  const heron = await newPeer(home, "heron");
  const typo = await heron.record("deed", "Fix a typo in the review guide");
  const findings = await heron.attest({
    habits: [{ text: "I may skip review", evidence: [typo] }],
  });
  expect(brief(findings)).toEqual(["UNCLASSIFIED I may skip review"]);
  expect(await queue(home)).toMatchObject([{ kind: "unclassified" }]);
});

test("a loss is cited, queued once, realigns nothing, and clears when it is held again", async ({
  home,
}) => {
  const heron = await newPeer(home, "heron");
  const seq = await heron.record("commitment", "Add a soak test");
  const { items: shown } = await home.ok(["self", "heron"]);
  for (let boot = 0; boot < 2; boot++) {
    expect(await heron.attest({ commitments: [] })).toMatchObject([
      { class: "LOSS", text: "Add a soak test", evidence: [seq] },
    ]);
  }
  expect(await queue(home)).toMatchObject([{ kind: "loss", text: "Add a soak test" }]);
  expect(await alarms(home)).toMatchObject([
    { kind: "loss", text: expect.stringContaining("without 1 commitment") },
  ]);
  expect((await home.ok(["self", "heron"])).items).toEqual(shown);

  await heron.attest({ habits: [] });
  const whileLost = await now(home);
  await heron.attest({ commitments: ["Add a soak test"] });
  expect([await queue(home), await alarms(home)]).toEqual([[], []]);
  expect(await queue(home, "--as-of", whileLost)).toHaveLength(1);
});

test("what was growth does not hide a commitment that it comes to stand in for", async ({
  home,
}) => {
  const heron = await newPeer(home, "heron");
  const evidence = [await heron.record("deed", "Tune the queue under load")];
  const beliefs = { commitments: [{ text: "Soak the queue under load", evidence }] };
  expect(await heron.attest(beliefs)).toMatchObject([{ class: "GROWTH" }]);
  await heron.record("commitment", "Add a soak test for the queue");
  const [finding] = await heron.attest(beliefs);
  expect(finding.class).toBe("UNCLASSIFIED");
  expect(await heron.attest(beliefs)).toMatchObject([{ seq: finding.seq }]);
  expect(await queue(home)).toHaveLength(1);
});

test("a retirement or a rename is never a loss", async ({ home }) => {
  const heron = await newPeer(home, "agent-3");
  const habit = await heron.record("habit", "Rebases before every push");
  expect(brief(await heron.attest({ name: "", habits: [] }))).toEqual([
    "LOSS agent-3",
    "LOSS Rebases before every push",
  ]);
  const retirement = (await heron.ok("retire", habit)).seq;
  await heron.ok("name", "assent", await sketch(home, "agent-3", "Heron"));
  expect(await queue(home)).toEqual([]);
  expect(await heron.attest({ name: "Heron", habits: [] })).toEqual([]);

  const outdated = await heron.attest({
    name: "agent-3",
    habits: [{ text: "Rebases", evidence: [habit] }],
  });
  expect(brief(outdated)).toEqual(["UNCLASSIFIED agent-3", "UNCLASSIFIED Rebases"]);
  expect(outdated[1].detail).toContain(`retired in #${retirement}`);
});

test("growth needs evidence that resolves, shows on the timeline and never alarms", async ({
  home,
}) => {
  const [heron, tern] = [await newPeer(home, "heron"), await newPeer(home, "tern")];
  const deed = await heron.record("deed", "Profile the queue");
  const grown = await heron.attest({ habits: [{ text: "Measures first", evidence: [deed] }] });
  expect(grown).toMatchObject([{ class: "GROWTH", evidence: [deed] }]);
  expect(await heron.attest({ habits: ["Measures first"] })).toEqual(grown);
  expect([await queue(home), await alarms(home)]).toEqual([[], []]);
  expect(await growth(home)).toMatchObject([{ label: "grew: Measures first", seq: grown[0].seq }]);

  const secret = await tern.record("note", "Not for Heron", "--private");
  const unfounded = [[], [999_999], [deed, 999_999], [1], [secret], [grown[0].seq]];
  const findings = await heron.attest({
    habits: unfounded.map((evidence, index) => ({ text: `Habit ${index}`, evidence })),
  });
  expect(findings.map((finding) => finding.class)).toEqual(unfounded.map(() => "UNCLASSIFIED"));
  expect(await queue(home, "--kind", "unclassified")).toHaveLength(unfounded.length);
});

test("the operator or another peer resolves a divergence, as an event", async ({ home }) => {
  const [heron, tern] = [await newPeer(home, "heron"), await newPeer(home, "tern")];
  const beliefs = { habits: ["Pairs on reviews", "Owns the release"] };
  const [pairs, owns] = await heron.attest(beliefs);
  expect((await heron.refused("review", "resolve", pairs.seq)).code).toBe("denied");
  const { seq } = await tern.ok("review", "resolve", pairs.seq, "--verdict", "growth");
  await home.ok(["review", "resolve", String(owns.seq), "--reason", "It does not"]);
  expect(await home.ok(["event", String(seq)])).toMatchObject({
    kind: "review.resolved",
    actor: { name: "tern" },
  });
  expect((await tern.refused("review", "resolve", pairs.seq)).code).toBe("conflict");
  expect((await tern.refused("review", "resolve", "nothing")).code).toBe("not_found");

  expect(brief(await heron.attest(beliefs))).toEqual([
    "UNCLASSIFIED Owns the release",
    "GROWTH Pairs on reviews",
  ]);
  const views = async () => [
    await queue(home),
    await growth(home),
    await home.ok(["divergences", "heron"]),
  ];
  const live = await views();
  expect(live).toMatchObject([
    [],
    [{ label: "grew: Pairs on reviews" }],
    { findings: { length: 2 } },
  ]);
  await home.ok(["rebuild"]);
  expect(await views()).toEqual(live);
});

test("a lane is lost only if the self-view names it, and any direction served may be held", async ({
  home,
}) => {
  await importDeeds(
    home,
    pastDeeds("heron", 90, ["core/queue", "core/queue", "docs", "docs", "ui", "ui", "ops"]),
  );
  const heron = await awake(home, "heron");
  const findings = await heron.attest({ lanes: ["Core/Queue", "docs", "ops", "billing"] });
  expect(brief(findings)).toEqual(["LOSS ui", "UNCLASSIFIED billing"]);
  expect((await home.ok(["event", String(findings[0].evidence[0])])).body.directions).toEqual([
    "ui",
  ]);
  expect(await heron.attest({ lanes: ["core/queue", "docs", "ui"] })).toEqual([]);
});

test("private text reaches its owner's self-audit and nobody else", async ({ home }) => {
  const [heron, tern] = [await newPeer(home, "heron"), await newPeer(home, "tern")];
  await heron.record("commitment", "Study the xylophone", "--private");
  const note = await heron.record("note", "Xylophone at dawn", "--private");
  const habits = ["xylophone at dawn", { text: "Practises the xylophone", evidence: [note] }];
  expect(brief(await heron.attest({ commitments: [], habits }))).toEqual([
    "LOSS Study the xylophone",
    "UNCLASSIFIED xylophone at dawn",
    "GROWTH Practises the xylophone",
  ]);
  for (const args of [["review", "list"], ["divergences", "heron"], ["drift", "heron"], ["log"]]) {
    const seen = JSON.stringify([await home.ok(args), await tern.ok(...args)]);
    expect(seen).toContain("private-study:redacted");
    expect(seen).not.toMatch(/xylophone/i);
  }
});

test("a file as people save it gives the same findings, and a bad one names its fault", async ({
  home,
}) => {
  const heron = await newPeer(home, "heron");
  const saved = '\uFEFF\r\n{\r\n  "lanes": null,\r\n  "habits": [{"text": "Tests first"}, ""]\r\n}';
  const { findings } = await heron.ok("attest", home.file("saved.json", saved));
  expect(brief(findings)).toEqual(["UNCLASSIFIED Tests first"]);

  const head = (await home.receipt(["status"])).head;
  for (const [content, cause] of [
    ['{"comitments": []}', "unknown field `comitments`"],
    ['{"habits": "Tests first"}', "expected a sequence"],
    ['{"habits": [{"txt": "Tests first"}]}', "unknown field `txt`"],
    ['{"habits": [7]}', "an item must be a string or"],
    ['{"habits": [{"text": "Tests first", "evidence": [1.5]}]}', "the whole number of an event"],
    ['```json\n{"habits": []}\n```', 'it starts with "```json"'],
    ["", "it is empty"],
    ['{"habits": [{"text": "Tests first", "evidence": ["abc123"]}]}', "not the number of an event"],
    ['{"habits": [],}', "trailing comma at line 1"],
    ['["heron"]', "not a JSON object"],
    [JSON.stringify({ habits: Array(1001).fill("x") }), "over the limit of 1000"],
    [`{"habits": ${"[".repeat(100_000)}`, "recursion limit"],
  ]) {
    expect((await heron.refused("attest", home.file("bad.json", content))).message).toContain(
      cause,
    );
  }
  expect((await home.receipt(["status"])).head).toEqual(head);
});

test("a belief that rewords a private record stays private, and is erased with a shared one", async ({
  home,
}) => {
  const heron = await newPeer(home, "heron");
  await heron.record("note", "Count the zebras at dawn", "--private");
  const habit = await heron.record("habit", "Feeds the okapi at noon");
  await heron.attest({ habits: ["I count zebras at dusk", "Never feeds the okapi at noon"] });
  expect(JSON.stringify(await queue(home))).toMatch(/^(?!.*zebras).*okapi/);
  await home.ok(["event", "erase", String(habit), "--yes"]);
  expect(JSON.stringify(home.sql("SELECT body FROM events"))).not.toContain("okapi");
});

test("a belief that repeats a private deed or its direction stays private", async ({ home }) => {
  const heron = await newPeer(home, "heron");
  await heron.record("deed", "Count the zebras", "--private", "--direction", "zebras");
  expect(await heron.attest({ lanes: ["zebras"], habits: ["Count the zebras"] })).toHaveLength(2);
  expect(JSON.stringify([await queue(home), await home.ok(["log"])])).not.toContain("zebras");
});
