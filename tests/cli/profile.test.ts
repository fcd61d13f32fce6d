import { readFileSync } from "node:fs";
import { join } from "node:path";
import { answer, scriptedEndpoint } from "../support/endpoint.ts";
import { readModels } from "../support/erasure.ts";
import { expect, test } from "../support/index.ts";
import { draftPack } from "../support/packs.ts";
import { FERRY, Persona } from "../support/persona.ts";
import { parts, recordUnderEarlierCatalogue, vetoAName } from "../support/profile.ts";

test("an ordinary act earns its own operator a flag, and a declaration outranks it", async ({
  home,
}) => {
  await home.ok(["peer", "add", "heron"]);
  const empty = await home.ok(["profile", "show"]);
  expect(empty).toMatchObject({ cohort: "standard", flags: [], preferences: [], recorded: null });
  expect(empty.layout).toEqual((await home.ok(["profile", "replay"])).standard);

  const veto = await vetoAName(home, "heron");
  const { head, data: earned } = await home.receipt(["profile", "show"]);
  const expiresAt = Date.parse((await home.ok(["event", String(veto)])).at) + 90 * 86_400_000;
  expect(head.seq).toBe(veto);
  expect(earned).toMatchObject({ cohort: "reviewer", catalogueVersion: 3 });
  expect(earned.flags).toMatchObject([
    { flag: "vetoes-names", basis: "observed", evidence: [veto] },
  ]);
  expect(Date.parse(earned.flags[0].expiresAt)).toBe(expiresAt);
  expect((await home.ok(["profile", "show"], { env: { USER: "grace" } })).flags).toEqual([]);

  const builder = await home.ok(["profile", "set", "wakes-personas", "yes"]);
  expect(builder.cohort).toBe("builder");
  expect(builder.flags[1]).toMatchObject({ basis: "declared", held: true, expiresAt: null });
  // The cohort collapses Names, and the flag that is used there keeps it open.
  expect(parts(builder.layout, "sidebar").join(" ")).toBe(
    "overview team peers packs usage review names trail settings",
  );
  const declined = await home.ok(["profile", "set", "vetoes-names", "no"]);
  expect(parts(declined.layout, "sidebar")).toContain("[names]");
  expect((await home.ok(["profile", "clear", "vetoes-names"])).flags).toEqual(builder.flags);

  expect(await home.ok(["profile", "reset"])).toMatchObject({ flags: [], layout: empty.layout });
});

test("every flag of the catalogue can be earned by ordinary use", async ({ home }) => {
  for (const peer of ["heron", "tern", "wren"]) await home.ok(["peer", "add", peer]);
  await vetoAName(home, "heron");
  for (const peer of ["heron", "tern", "wren"]) {
    const { token } = await home.ok(["wake", peer]);
    await home.ok(["claim", "add", "It builds", "--ttl", "1ms", "--next", "Build"], { token });
    await home.ok(["acknowledge", "--all"]);
    await home.ok(["attest", "-"], { token, input: '{"commitments": ["Paint the shed"]}' });
    await home.ok(["wake", "end", peer, "--reason", "Stuck"]);
  }
  await home.ok(["review", "resolve", (await home.ok(["review", "list"])).items[0].id]);
  for (const peer of ["tern", "wren"]) await home.ok(["peer", "link", peer, "heron"]);
  await home.ok(["pack", "ratify", "audit_v1", ...draftPack(home)]);
  const endpoint = await scriptedEndpoint();
  endpoint.play(answer(FERRY));
  await (await Persona.create(home, endpoint.url)).cycle();

  const { flags } = await home.ok(["profile", "catalogue"]);
  expect((await home.ok(["profile", "show"])).flags).toMatchObject(
    flags.map(({ id }) => ({ flag: id, basis: "observed" })),
  );
});

test("the narrowest preference wins, and none can hide the floor", async ({ home }) => {
  const heron = await home.ok(["peer", "add", "heron"]);
  await home.ok(["profile", "set", "names", "first", "--peer", "heron"]);
  await home.ok(["profile", "set", "names", "last", "--screen", "sidebar"]);
  const { layout, peerLayouts } = await home.ok(["profile", "set", "names", "collapsed"]);
  expect(parts(layout, "sidebar").at(-1)).toBe("names");
  expect(parts(layout, "peer")).toContain("[names]");
  expect(parts(peerLayouts[heron.id], "peer")[0]).toBe("names");

  const { head } = await home.receipt(["status"]);
  expect((await home.refused(["profile", "set", "cards", "collapsed"])).details).toEqual({
    dropped: ["card.stale-badges", "overview.cards"],
  });
  for (const [words, message] of [
    ["overview collapsed", "overview.attention"],
    ["search collapsed", "no flag or part"],
    ["drift first --screen sidebar", "no flag or part of the sidebar"],
    ["drift yes", "is a part"],
    ["vetoes-names first", "is a flag"],
    ["vetoes-names yes --peer heron", "no scope"],
    ["drift first --peer nobody", "no peer has"],
  ]) {
    const error = await home.refused(["profile", "set", ...words.split(" ")]);
    expect(error.message).toContain(message);
  }
  expect((await home.receipt(["status"])).head).toEqual(head);

  const file = join(home.root, "profile.json");
  await home.ok(["profile", "export", file]);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(await home.ok(["profile", "show"]));
  expect((await home.run(["profile", "show"])).stdout).toMatch(/names +first +heron/);

  await home.ok(["peer", "erase", "heron", "--yes"]);
  expect((await home.ok(["profile", "show"])).preferences).toHaveLength(2);
});

test("replay serves what was recorded, and derives only under that very catalogue", async ({
  home,
}) => {
  await home.ok(["peer", "add", "heron"]);
  const earlier = await recordUnderEarlierCatalogue(home);
  await vetoAName(home, "heron");
  const opened = await home.ok(["profile", "open"]);
  await home.ok(["profile", "reset"]);

  const replay = (...args: unknown[]) => ["profile", "replay", ...args.map(String)];
  expect(opened.cohort).toBe("reviewer");
  expect(await home.ok(replay(opened.recorded.seq))).toEqual(opened);
  expect(await home.ok(replay(opened.recorded.seq, "--derive"))).toEqual(opened);
  expect(await home.ok(replay("--as-of", earlier.at))).toMatchObject(earlier.profile);
  expect((await home.refused(replay(earlier.seq, "--derive"))).code).toBe("unavailable");
  expect((await home.refused(["profile", "show", "--catalogue", "0"])).code).toBe("unavailable");
});

test("every cohort conforms, each figure over its denominator", async ({ home }) => {
  const { flags, cohorts } = await home.ok(["profile", "catalogue"]);
  const report = await home.ok(["profile", "conformance"]);
  expect(report.cohorts).toMatchObject(
    cohorts.map(({ id }) => ({
      cohort: id,
      floor: { kept: 5, of: 5, dropped: [] },
      capabilities: { kept: flags.length, of: flags.length },
    })),
  );
});

test("a profile goes with its operator", async ({ home }) => {
  await home.ok(["config", "set", "operator", "Wilhelmina"]);
  await home.ok(["peer", "add", "heron"]);
  await vetoAName(home, "heron");
  const { recorded } = await home.ok(["profile", "set", "drift", "collapsed"]);
  await home.ok(["operator", "erase", "Wilhelmina", "--yes"]);

  expect((await home.refused(["profile", "replay", String(recorded.seq)])).code).toBe("erased");
  const purged = readModels(home);
  expect(purged).toMatchObject({ operator_events: [], flag_expiries: [] });
  await home.ok(["rebuild"]);
  expect(readModels(home)).toEqual(purged);
});
