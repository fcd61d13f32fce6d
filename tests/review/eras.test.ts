import { expect, type Home, test } from "../support/index.ts";
import { importDeeds } from "./team.ts";

const day = (date: string) => `2025-${date}T00:00:00Z`;

function declare(home: Home, model: string, since: string, until?: string, ...flags: string[]) {
  const end = until ? ["--until", day(until)] : [];
  return home.ok([
    "era",
    "add",
    "heron",
    "--model",
    model,
    "--since",
    day(since),
    ...end,
    ...flags,
  ]);
}

async function eras(home: Home, ...flags: string[]) {
  const { eras } = await home.ok(["era", "list", "heron", ...flags]);
  return eras.map(
    (era) =>
      `${era.engine} ${era.since.slice(5, 10)}..${era.until?.slice(5, 10) ?? ""} ${era.basis}`,
  );
}

test("eras recorded later, in any order, put one peer on two families", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  await declare(home, "gpt-5.2", "07-01");
  const details = ["--tier", "frontier", "--harness", "codex", "--capability", "vision"];
  const listed = await declare(home, "claude-opus-4-5", "06-01", undefined, ...details);
  expect(listed.eras).toMatchObject([
    {
      family: "claude",
      until: day("07-01"),
      tier: "frontier",
      harness: "codex",
      capabilities: ["vision"],
    },
    { family: "gpt", until: null },
  ]);
  expect((await home.ok(["roster"])).peers).toMatchObject([{ engine: "gpt-5.2" }]);
  expect((await home.ok(["roster", "--as-of", day("06-15")])).peers).toMatchObject([
    { engine: "claude-opus-4-5" },
  ]);
  expect(await eras(home, "--as-of", day("06-15"))).toEqual(["claude-opus-4-5 06-01.. declared"]);
  expect((await home.ok(["roster", "--as-of", day("05-15")])).peers).toEqual([]);

  await home.ok(["wake", "heron", "--model", "gemini-3-pro"]);
  expect((await home.ok(["peer", "show", "heron"])).engine).toBe("gemini-3-pro");
});

test("a declared era trims its neighbours in the view, and rewrites no event", async ({ home }) => {
  const deeds = [
    ["05-01", "opus"],
    ["06-10", "opus"],
    ["08-01", "gemini"],
  ];
  await importDeeds(
    home,
    deeds.map(([at, engine]) => ({ peer: "heron", at: day(at), engine })),
  );
  const stored = home.sql("SELECT seq, body, hex(hash) FROM events");
  await declare(home, "gpt-5.2", "06-01", "07-01");
  await declare(home, "grok-4", "06-20", "08-10");
  expect(await eras(home)).toEqual([
    "opus 05-01..06-01 observed",
    "gpt-5.2 06-01..06-20 declared",
    "grok-4 06-20..08-10 declared",
    "gemini 08-10.. observed",
  ]);
  expect(home.sql(`SELECT seq, body, hex(hash) FROM events LIMIT ${stored.length}`)).toEqual(
    stored,
  );
});

test.for(["outer", "inner"])(
  "an era inside an open one gives way to it again, %s first",
  async (first, { home }) => {
    await home.ok(["peer", "add", "heron"]);
    const outer = () => declare(home, "opus", "05-01");
    const inner = () => declare(home, "gpt-5.2", "06-01", "07-01");
    for (const step of first === "outer" ? [outer, inner] : [inner, outer]) await step();
    expect(await eras(home)).toEqual([
      "opus 05-01..06-01 declared",
      "gpt-5.2 06-01..07-01 declared",
      "opus 07-01.. declared",
    ]);
    expect((await home.ok(["peer", "show", "heron"])).engine).toBe("opus");
  },
);

test("a wake on the engine of an era that has ended opens a new one", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  await declare(home, "gpt-5.2", "06-01", "07-01");
  expect((await home.ok(["peer", "show", "heron"])).engine).toBeNull();
  await home.ok(["wake", "heron", "--model", "gpt-5.2"]);
  expect(await eras(home)).toEqual([
    "gpt-5.2 06-01..07-01 declared",
    expect.stringMatching(/^gpt-5.2 .*\.\. observed$/),
  ]);
});

test("an era that ends before it starts, or starts in the future, is refused", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const add = ["era", "add", "heron", "--model", "opus", "--since"];
  expect((await home.refused([...add, day("07-01"), "--until", day("06-01")])).code).toBe(
    "invalid",
  );
  expect((await home.refused([...add, "2999-01-01T00:00:00Z"])).code).toBe("invalid");
});

test("an era that is declared to end later is the present one", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  await declare(home, "claude-opus-4-5", "06-01");
  const until = new Date(Date.now() + 86_400_000).toISOString();
  const span = ["--since", day("05-01"), "--until", until];
  await home.ok(["era", "add", "heron", "--model", "gpt-5.2", ...span]);
  expect((await home.ok(["peer", "show", "heron"])).engine).toBe("gpt-5.2");
  expect((await home.ok(["self", "heron"])).text).toContain("On “gpt-5.2” since 2025-05-01");
});
