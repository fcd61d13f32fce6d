import { once } from "node:events";
import { importDeeds, jsonLines, manyDeeds } from "../support/deeds.ts";
import { expect, test, until } from "../support/index.ts";

const DEED = { peer: "heron", at: "2026-03-02T10:00:00Z", text: "Tune the queue" };

test("a line makes a deed, its peer and its era", async ({ home }) => {
  const lines = [
    { ...DEED, directions: ["core", "docs"], engine: "gpt-5.2" },
    { ...DEED, peer: "Heron", directions: null, engine: null, key: null },
  ];
  expect((await importDeeds(home, lines)).deeds).toBe(2);
  expect((await home.ok(["roster"])).peers).toMatchObject([
    { name: "heron", deeds: 2, engine: "gpt-5.2", lastActiveAt: DEED.at },
  ]);
});

test("a date in the future is pointed out", async ({ home }) => {
  const inHours = (hours) => ({ ...DEED, at: new Date(Date.now() + hours * 3_600_000) });
  const lines = [DEED, inHours(14), inHours(30)];
  expect(await importDeeds(home, lines)).toMatchObject({ deeds: 3, future: 1 });
});

test("two equal lines are two deeds, and a repeat adds only what is new", async ({ home }) => {
  const lines = [DEED, DEED, { ...DEED, key: "a" }, { ...DEED, key: "a" }];
  expect(await importDeeds(home, lines)).toMatchObject({ deeds: 3, repeated: 1 });
  expect(await importDeeds(home, [...lines, DEED])).toMatchObject({ deeds: 1, repeated: 4 });
});

test("a line is known again under its peer's new handle, and under its id", async ({ home }) => {
  const lines = (peer: string) => [
    { ...DEED, peer },
    { ...DEED, peer, key: "a" },
    { peer, at: DEED.at, name: "Grey Heron" },
  ];
  await importDeeds(home, lines("heron"));
  await home.ok(["peer", "handle", "heron", "grey"]);
  for (const peer of ["Grey", (await home.ok(["peer", "show", "grey"])).id]) {
    expect(await importDeeds(home, lines(peer))).toMatchObject({ deeds: 0, repeated: 3 });
  }
});

test("a file as people save it gives the same deeds as a clean one", async ({ home }) => {
  await importDeeds(home, [DEED, { ...DEED, text: "Café" }]);
  const first = JSON.stringify({ ...DEED, at: "2026-03-02T12:00:00+02:00" });
  const second = JSON.stringify({ text: "Café ", at: "2026-03-02 10:00:00z", peer: " heron" });
  const file = home.file("saved.jsonl", `\ufeff${first}\r\n\r\n  \r\n ${second}`);
  expect(await home.ok(["import", "jsonl", file])).toMatchObject({ deeds: 0, repeated: 2 });
});

const line = (change) => JSON.stringify({ ...DEED, ...change });

test.for([
  ["broken JSON", '{"peer": "heron",', "invalid", "EOF"],
  ["no object", '"heron"', "invalid", "an object"],
  ["an array", JSON.stringify([...Object.values(DEED), [], null, null]), "invalid", "an object"],
  ["a missing field", line({ text: undefined }), "invalid", "text"],
  ["a misspelt field", line({ direction: ["core"] }), "invalid", "direction"],
  ["a time with no offset", line({ at: "2026-03-02T10:00:00" }), "invalid", "offset"],
  ["an empty handle", line({ peer: " " }), "invalid", "handle"],
  ["a key with other content", line({ key: "a", text: "Other" }), "conflict", "key"],
  ["bytes that are not UTF-8", Buffer.from(line({ text: "Café" }), "latin1"), "invalid", "UTF-8"],
  ["deep nesting", `{"directions": ${"[".repeat(100_000)}`, "invalid", "sequence"],
  ["a line past the limit", line({ text: "x".repeat(2_000_000) }), "too_large", "limit"],
] as const)(
  "%s is reported by line, and imports nothing",
  async ([, bad, code, cause], { home }) => {
    const input = Buffer.concat([Buffer.from(`${line({ key: "a" })}\n\n`), Buffer.from(bad)]);
    const error = await home.refused(["import", "jsonl", "-"], { input });
    expect(error.code).toBe(code);
    expect(error.message).toMatch(new RegExp(`line 3: .*${cause}`));
    expect((await home.ok(["status"])).events).toBe(1);
  },
);

test("a key that the trail has with other content imports nothing", async ({ home }) => {
  await importDeeds(home, [{ ...DEED, key: "a" }]);
  const input = jsonLines([DEED, { ...DEED, key: "a", text: "Other" }]);
  expect((await home.refused(["import", "jsonl", "-"], { input })).code).toBe("conflict");
  expect((await home.ok(["peer", "show", "heron"])).deeds).toBe(1);
});

test("a killed import resumes without duplicates", async ({ home }) => {
  const file = home.file("many.jsonl", jsonLines(manyDeeds("heron", 6000)));
  await home.ok(["status"]);
  const first = home.spawn(["import", "jsonl", file]);
  const exited = once(first, "exit");
  await until("the first deeds", () => home.sql("SELECT 1 FROM events WHERE seq = 5").length > 0);
  first.kill("SIGKILL");
  await exited;
  expect((await home.ok(["import", "jsonl", file])).repeated).toBeGreaterThan(0);
  expect((await home.ok(["peer", "show", "heron"])).deeds).toBe(6000);
  // By now some keys have moved from one index to the other, and each is still known.
  expect(home.sql("SELECT 1 FROM v1_settled_keys")).not.toEqual([]);
  expect(await home.ok(["import", "jsonl", file])).toMatchObject({ deeds: 0, repeated: 6000 });
});
