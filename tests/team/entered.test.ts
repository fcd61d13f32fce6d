import { newPeer, queue, sketch } from "../review/team.ts";
import { importDeeds, jsonLines } from "../support/deeds.ts";
import { expect, type Home, test } from "../support/index.ts";

const day = (date: string) => `2025-${date}T00:00:00Z`;

async function then(home: Home, date?: string) {
  const card = await home.ok(["peer", "show", "agent-3", ...(date ? ["--as-of", day(date)] : [])]);
  return `${card.name} @${card.handles[0]} ${card.engine}`;
}

async function expectHistory(home: Home) {
  expect(
    await Promise.all(
      ["01-15", "02-15", "03-15", "05-15", undefined].map((date) => then(home, date)),
    ),
  ).toEqual([
    "agent-3 @agent-3 gpt-5",
    "Pip @agent-3 gpt-5",
    "Pip @quill gpt-5",
    "Heron @heron opus",
    "Heron @heron opus",
  ]);
  const entered = { by: "operator", enteredAt: expect.stringMatching(/^(?!2025)/), round: null };
  expect((await home.ok(["name", "history", "Pip"])).entries).toMatchObject([
    { act: "recorded", at: day("02-01"), rename: { from: "agent-3", to: "Pip" }, ...entered },
    { act: "handle", at: day("03-01"), rename: { from: "agent-3", to: "quill" }, ...entered },
    { act: "recorded", name: "Heron", ...entered },
    { act: "handle", name: "heron", ...entered },
  ]);
}

test("past names and handles take their dates, in whatever order they are entered", async ({
  home,
}) => {
  await home.ok(["peer", "add", "agent-3"]);
  await home.ok(["name", "record", "agent-3", "Heron", "--at", "2025-05-01"]);
  await home.ok(["peer", "handle", "agent-3", "heron", "--at", "2025-05-01"]);
  await home.ok(["peer", "handle", "agent-3", "quill", "--at", "2025-03-01"]);
  await home.ok(["name", "record", "agent-3", "Pip", "--at", "2025-02-01"]);
  await home.ok(["era", "add", "heron", "--model", "gpt-5", "--since", "2025-01-01"]);
  await home.ok(["era", "add", "heron", "--model", "opus", "--since", "2025-04-01"]);
  await home.ok(["rebuild"]);
  await expectHistory(home);
  expect((await home.run(["name", "history"])).stdout).toMatch(
    /entered later.*no recorded acceptance/,
  );
  expect((await home.ok(["self", "heron"])).text).toMatch(
    /“Heron” since 2025-05-01.*entered it later/,
  );
});

test("only the operator enters history, only for the past, and a later name stands", async ({
  home,
}) => {
  const bearer = await newPeer(home, "agent-3");
  await bearer.ok("name", "assent", await sketch(home, "agent-3", "Heron"));
  for (const command of [
    ["name", "record"],
    ["peer", "handle"],
  ]) {
    const enter = [...command, "agent-3", "pip", "--at"];
    expect((await bearer.refused(...enter, "2025-02-01")).code).toBe("denied");
    expect((await home.refused([...enter, "2999-01-01"])).message).toContain("future");
  }
  await home.ok(["name", "record", "agent-3", "Pip", "--at", "2025-02-01"]);
  expect(await then(home)).toBe("Heron @agent-3 null");
});

const LINES = [
  { peer: "agent-3", at: day("01-01"), text: "Begin", engine: "gpt-5" },
  { peer: "agent-3", at: day("02-01"), name: "Pip" },
  { peer: "agent-3", at: day("03-01"), handle: "quill" },
  { peer: "quill", at: day("04-01"), text: "Go on", engine: "opus" },
  { peer: "quill", at: day("05-01"), name: "Heron", handle: "heron" },
];

test("JSON Lines enter the same history once, and bring back no erased name", async ({ home }) => {
  expect(await importDeeds(home, LINES)).toMatchObject({ deeds: 2, names: 4 });
  await expectHistory(home);
  const [pip] = (await home.ok(["name", "history"])).entries;
  await home.ok(["event", "erase", String(pip.seq), "--yes"]);
  expect(await importDeeds(home, LINES)).toMatchObject({ deeds: 0, names: 0, repeated: 5 });
  expect(await then(home, "02-15")).toBe("agent-3 @agent-3 gpt-5");
});

test.for([
  { line: { peer: "tern", at: day("06-01"), handle: "Quill" }, cause: "belongs to another peer" },
  { line: { peer: "tern", at: "2999-01-01T00:00:00Z", name: "Arctic" }, cause: "future" },
  {
    line: { peer: "tern", at: day("06-01"), name: "Arctic", engine: "opus" },
    cause: "need a `text`",
  },
])("a line is refused before any is imported: $cause", async ({ line, cause }, { home }) => {
  const error = await home.refused(["import", "jsonl", "-"], {
    input: jsonLines([...LINES, line]),
  });
  expect(error).toMatchObject({ message: expect.stringContaining(cause), details: { line: 6 } });
  expect((await home.ok(["roster"])).total).toBe(0);
});

test("a name that is entered for a linked peer stays that peer's", async ({ home }) => {
  for (const handle of ["ada", "bob"]) await home.ok(["peer", "add", handle]);
  await home.ok(["peer", "link", "bob", "ada"]);
  await home.ok(["name", "record", "bob", "Bobby", "--at", "2026-05-01"]);
  await home.ok(["peer", "unlink", "bob"]);
  const { peers } = await home.ok(["roster"]);
  expect(peers.map(({ name }) => name).toSorted()).toEqual(["Bobby", "ada"]);
});

test("an era is put right by entering it again, with no change of model", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const enter = async (model: string, ...dates: string[]) => {
    await home.ok(["era", "add", "heron", "--model", model, "--since", ...dates]);
    const { eras } = await home.ok(["era", "list", "heron"]);
    return eras.map((era) => [era.engine, era.since.slice(0, 7), era.until?.slice(0, 7)]);
  };
  await enter("gpt-5", "2026-03-01");
  expect(await enter("gpt-5", "2026-02-01")).toEqual([["gpt-5", "2026-02", undefined]]);
  await enter("gpt-6", "2026-06-01");
  expect(await enter("gpt-6", "2026-06-01", "--until", "2026-07-01")).toEqual([
    ["gpt-5", "2026-02", "2026-06"],
    ["gpt-6", "2026-06", "2026-07"],
    ["gpt-5", "2026-07", undefined],
  ]);
});

test("whoever proposed a name can withdraw it until it is answered", async ({ home }) => {
  const [bearer, moss] = [await newPeer(home, "agent-3"), await newPeer(home, "moss")];
  const { round } = await moss.ok("name", "sketch", "agent-3", "Fixer", "--reason", "It mends");
  expect((await bearer.refused("name", "withdraw", round)).code).toBe("denied");
  expect((await moss.ok("name", "withdraw", round, "--reason", "A job title")).state).toBe(
    "withdrawn",
  );
  expect(await queue(home)).toEqual([]);
  expect((await bearer.ok("self")).text).not.toContain("Fixer");
  expect((await bearer.refused("name", "assent", round)).code).toBe("conflict");
  expect((await home.ok(["name", "history"])).entries[1]).toMatchObject({
    act: "withdrawn",
    name: "Fixer",
    by: "moss",
    reason: "A job title",
  });

  const accepted = await sketch(home, "agent-3", "Heron");
  await bearer.ok("name", "assent", accepted);
  expect((await home.refused(["name", "withdraw", accepted])).code).toBe("conflict");
});
