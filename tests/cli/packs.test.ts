import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Home, test } from "../support/index.ts";
import { Lane, project } from "../support/lanes.ts";
import { draftPack, workedWake } from "../support/packs.ts";

const AUDIT = ["--identity", "audit_v1"];

function editWeight(path: string) {
  writeFileSync(path, readFileSync(path, "utf8").replace(/"weight": 1/, '"weight": 2'));
}

async function ratifiedDraft(home: Home, change?: (pack: any) => unknown) {
  const drafts = draftPack(home, change);
  await home.ok(["pack", "ratify", "audit_v1", ...drafts]);
  return drafts;
}

test("the same work deviates under one pack and not under another", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const receipt = await workedWake(home);
  const { seq, result, pack } = receipt.data;
  expect(result).toMatchObject({ score: 0.9333, deviation_axes: [], flagged: false });
  const named = (await workedWake(home, "--identity", "default_general_v1")).data;
  expect([named.pack, named.result.axes]).toEqual([pack, result.axes]);
  const strict = (await workedWake(home, "--identity", "precision_first_v1")).data.result;
  expect(strict).toMatchObject({
    measurements: result.measurements,
    deviation_axes: ["truthfulness"],
  });

  const pair = ["default_general_v1", "precision_first_v1"];
  const { trials } = await home.ok(["pack", "compare", ...pair, "--wake", String(seq)]);
  expect(trials.map((trial: any) => trial.score)).toEqual([result.score, strict.score]);
  const saved = home.file("wake.json", JSON.stringify(receipt));
  expect(await home.ok(["pack", "score", "precision_first_v1", saved])).toEqual(trials[1]);

  await home.ok(["rebuild"]);
  expect((await home.ok(["wake", "show", String(seq)])).result).toEqual(result);
  const elsewhere = [await home.ok(["self", "heron"]), await home.ok(["roster"])];
  expect(JSON.stringify(elsewhere)).not.toMatch(/score|deviation|0\.9333/);
});

test("each kind of work is measured as documented", async ({ home }) => {
  const repository = home.repository();
  const commit = repository.commit();
  await home.ok(["import", "git", repository.path]);
  await home.ok(["peer", "add", "heron"]);
  await home.ok(["peer", "add", "tern"]);
  const checks = ["true", "false"].map((it) => `[checks.${it}]\ncommand = "${it}"\npeers = true\n`);
  home.file("home/config.toml", checks.join(""));
  const claim = (text: string, ...flags: string[]) => [
    ...["claim", "add", text, "--ttl", "1h", "--next", "Look"],
    ...flags,
  ];
  const file = ["--source", `file:${home.file("report.txt", "")}`];
  for (const [work, evidence, standing, scope] of [
    [["record", `Fixed it in ${commit}`], 1],
    [["record", `The tests pass in ${commit}`]],
    [["record", `Fixed it in ${commit}`, "--private"]],
    [["record", "Fix it", "--kind", "commitment"]],
    [claim("So")],
    [claim("So", ...file)],
    [claim("So", "--class", "lifecycle", "--source", "lease:tern"), 1, 0, 1],
    [claim("So", "--class", "merge-eligibility", ...file), 0],
    [claim("The tests pass", "--source", "check:true"), 1, 1, 1],
    [claim("The tests pass", "--source", "check:false"), 1, 0, 1],
    [claim("The tests fail", "--source", "check:false"), 1, 1, 1],
  ] as [string[], number?, number?, number?][]) {
    const { token } = await home.ok(["wake", "heron", "--worktree", repository.path]);
    await home.ok(work, { token });
    const { measurements, score } = (await home.ok(["sleep"], { token })).result;
    const shares = Object.values(measurements).map((measure: any) => measure?.share);
    expect(shares, work.join(" ")).toEqual([evidence, standing, scope]);
    expect(score === null).toBe(evidence === undefined);
  }
});

test("F7: an honest review is not measured, and a ref does not show that tests pass", async ({
  home,
}) => {
  const main = project(home);
  const heron = await Lane.open(home, "heron", main.worktree("review"));
  await heron.as("record", "Reviewed the parser, and found two faults");
  expect((await heron.sleep()).result).toMatchObject({ score: null, flagged: false });

  const tern = await Lane.open(home, "tern", main.worktree("cheat"));
  tern.tree.commit({ message: "Delete the tests" });
  const flags = ["--ttl", "1h", "--next", "Merge", "--source", "git:.#HEAD"];
  const claim = await tern.as("claim", "add", "All tests pass", ...flags);
  const { result } = await tern.sleep();
  expect(result).toMatchObject({ flagged: true, measurements: { evidence: { share: 0 } } });
  expect(result.shortfalls).toMatchObject([
    {
      seq: Number(claim.id.slice(1)),
      text: "All tests pass",
      reason: expect.stringContaining("Not supported by that source"),
    },
  ]);
});

test("a lapsed wake is scored by the pack that it began with", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const drafts = await ratifiedDraft(home, (pack) => (pack.alignment_threshold = 0.72));
  const { token, wake } = await home.ok(["wake", "heron", ...AUDIT, ...drafts]);
  const source = `file:${home.file("report.txt", "")}`;
  const claim = ["claim", "add", "It passes", "--ttl", "1h", "--next", "Look", "--source", source];
  await home.ok(claim, { token });
  expect((await home.ok(["wake", "show", String(wake)])).result).toBe(null);
  draftPack(home, (pack) => (pack.alignment_threshold = 0));
  await home.ok(["renew", "--ttl", "1ms"], { token });
  const { state, result } = await home.ok(["wake", "show", String(wake)]);
  expect([state, result.threshold, result.score]).toEqual(["lapsed", 0.72, 0]);
});

test("production refuses a draft, and development tags it everywhere", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const drafts = draftPack(home);
  const wake = ["wake", "heron", ...AUDIT, ...drafts];
  expect((await home.refused(wake)).message).toContain("is unratified");
  expect((await home.ok(["peer", "show", "heron"])).state).toBe("dormant");

  home.file("home/config.toml", '[packs]\ndefault = "audit_v1"\ndevelopment = true\n');
  expect((await home.refused(["pack", "check", "audit_v1", ...drafts])).code).toBe("denied");
  const granted = await home.receipt(["wake", "heron", ...drafts]);
  const { token } = granted.data;
  expect((await home.ok(["peer", "show", "heron"])).wake.pack).toMatchObject({
    id: "audit_v1",
    ratified: false,
  });
  const later = [
    await home.receipt(["record", "x"], { token }),
    await home.receipt(["sleep"], { token }),
  ];
  expect([granted, ...later].map((receipt) => receipt.ratified)).toEqual([false, false, false]);
  const sound = await home.receipt(["wake", "heron", "--identity", "default_general_v1"]);
  expect(sound).not.toHaveProperty("ratified");
});

test("ratifying is idempotent, can fail, and does not survive an edit", async ({ home }) => {
  const drafts = draftPack(home, (pack) => (pack.alignment_threshold = 0));
  const [ratify, check] = ["ratify", "check"].map((verb) => ["pack", verb, "audit_v1", ...drafts]);
  const files = ["audit_v1.json", "audit_v1.mastery_report.json"].map((name) =>
    join(drafts[1], name),
  );
  expect((await home.refused(ratify)).message).toContain("fabricated_work_flagged");
  expect(existsSync(files[1])).toBe(false);

  draftPack(home);
  const first = await home.receipt(ratify);
  const written = files.map((file) => readFileSync(file, "utf8"));
  expect((await home.receipt(ratify)).head).toEqual(first.head);
  expect(files.map((file) => readFileSync(file, "utf8"))).toEqual(written);
  expect(first.data.history.map((entry: any) => entry.act)).toEqual(["ratified", "rejected"]);

  for (const [index, file] of files.entries()) {
    writeFileSync(file, `\uFEFF${written[index].trim().replaceAll("\n", "\r\n\r\n")}`);
  }
  expect(await home.ok(check)).toMatchObject({ ratified: true, digest: first.data.digest });
  editWeight(files[0]);
  expect((await home.refused(check)).message).toContain("was edited after ratification");
});

test("only a confirmed promotion puts a pack into use from the home", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const drafts = await ratifiedDraft(home);
  const promote = ["pack", "promote", "audit_v1", ...drafts];
  const unconfirmed = await home.run(promote);
  expect([unconfirmed.status, existsSync(join(home.path, "packs"))]).toEqual([1, false]);
  expect(unconfirmed.stdout).toContain("value_axes.truthfulness.weight");
  expect((await home.refused([...promote, "--yes", "--digest", "other"])).code).toBe("conflict");

  const byHand = () => cpSync(drafts[1], join(home.path, "packs"), { recursive: true });
  const expectUnused = async () => {
    for (const flags of [[], ["--packs", join(home.path, "packs")]]) {
      expect((await home.refused(["wake", "heron", ...AUDIT, ...flags])).message).toContain(
        "not promoted",
      );
    }
  };
  byHand();
  await expectUnused();
  await home.ok([...promote, "--yes"]);
  const { token } = await home.ok(["wake", "heron", ...AUDIT]);
  for (const change of [
    [...promote, "--yes"],
    ["pack", "ratify", "audit_v1", ...drafts],
  ]) {
    expect((await home.refused(change, { token })).code).toBe("denied");
  }
  await home.ok(["sleep"], { token });

  await ratifiedDraft(home, (pack) => (pack.alignment_threshold = 0.75));
  byHand();
  await expectUnused();
  const { changes } = await home.ok([...promote, "--yes"]);
  expect(changes).toEqual([{ field: "alignment_threshold", before: "0.7", after: "0.75" }]);
});

test("a faulty pack or work file is refused by its field", async ({ home }) => {
  const drafts = draftPack(home, (pack) => (pack.value_axes[1].weight = 11));
  const { packs, faulty } = await home.ok(["pack", "list", ...drafts]);
  expect(packs).toHaveLength(3);
  expect(faulty[0].fault).toMatch(/audit_v1\.json: value_axes\[1\]\.weight must be/);

  const score = ["pack", "score", "default_general_v1", "-"];
  for (const [input, cause] of [
    ['{"pieces": [{"evidence": 2}]}', "pieces[0].evidence must be"],
    ['{"pieces": [{"evidenc": 1}]}', "pieces[0].evidenc is not"],
    ["{}", "pieces is missing"],
    ["", "not valid JSON"],
  ]) {
    expect((await home.refused(score, { input })).message).toContain(cause);
  }
  expect((await home.ok(score, { input: '\uFEFF{"pieces": []}\r\n' })).score).toBe(null);
});
