import { awake, fillIndex, importDeeds, manyDeeds } from "../support/deeds.ts";
import { expect, test } from "../support/index.ts";

const AGES = [
  { age: "new", settle: async () => {} },
  { age: "indexed", settle: fillIndex },
];

test.for(AGES)(
  "search covers $age deeds, notes, claims and names",
  async ({ settle }, { home }) => {
    const repository = home.repository();
    const address = "<agent-0b7e5c1a-3f2d-4e8b-9a6c-5d4f3e2a1b0c@example.com>";
    repository.commit({ author: `Quillon ${address}`, message: "Fix\n\nThe café queue drains" });
    repository.commit({ author: `Wren ${address}` });
    await home.ok(["import", "git", repository.path]);
    const heron = await awake(home, "heron");
    await home.ok(["record", "The Queue needs 队列 docs", "--kind", "note"], heron);
    await home.ok(["claim", "add", "The queue is empty", "--ttl", "1h", "--next", "Look"], heron);
    await home.ok(["record", "My own queue", "--private"], heron);
    await settle(home);

    const found = async (...query) =>
      (await home.ok(["search", ...query])).hits.map((hit) => hit.text);
    expect(await found("queue")).toEqual([
      "The queue is empty",
      "The Queue needs 队列 docs",
      "The café queue drains",
    ]);
    expect(await found("CAFE dra")).toEqual(["The café queue drains"]);
    expect(await found("caf drains")).toEqual([]);
    expect(await found("queue", "--as-of", "2001-01-01T00:00:00Z")).toEqual([]);
    expect((await home.ok(["search", "own queue"], heron)).hits).toHaveLength(1);
    expect(await found("队列")).toHaveLength(1);
    expect(await found("queue", "--peer", "Wren")).toHaveLength(1);
    expect((await home.ok(["search", "quillon"])).hits[0].peer.name).toBe("Wren");
    const verbs = async (query) => (await home.ok(["search", query])).hits[0].verb;
    expect([await verbs("Quillon"), await verbs("Wren")]).toEqual(["was known as", "is known as"]);
  },
);

test("hits run on from the newest events into the index, each once", async ({ home }) => {
  const deeds = manyDeeds("heron", 150);
  await importDeeds(home, deeds.slice(0, 100));
  await importDeeds(home, deeds);
  const { hits, more } = await home.ok(["search", "deed", "--limit", "140"]);
  const newest = deeds.map((deed) => deed.text).reverse();
  expect([hits.map((hit) => hit.text), more]).toEqual([newest.slice(0, 140), true]);
});

test("an event of a kind that only a newer Wakeline knows is passed over", async ({ home }) => {
  await importDeeds(home, manyDeeds("heron", 2));
  home.sql("UPDATE events SET kind = 'future.kind' WHERE body LIKE '%number 1%'");
  expect((await home.ok(["search", "deed"])).hits).toMatchObject([{ text: "Deed number 0" }]);
});

test.for(AGES)("any query of $age events is taken as text", async ({ settle }, { home }) => {
  const heron = await awake(home, "heron");
  await home.ok(["record", 'Use "a" OR b, NOT near(c) and --force'], heron);
  await home.ok(["record", "Only b"], heron);
  await settle(home);
  const count = async (query) => (await home.ok(["search", query])).hits.length;
  for (const query of ["a OR b", '"a', "NOT", "NEAR(c", "--force", "^use*", "use:a"]) {
    expect(await count(query), query).toBe(1);
  }
  for (const query of ['"', "*", "%", "'; DROP TABLE events; --"]) {
    expect(await count(query), query).toBe(0);
  }
});

test.for(AGES)("a $age identifier is found by each of its parts", async ({ settle }, { home }) => {
  const text = "Some notes\nSpeed up parseConfigFile in the HTTPServer";
  await importDeeds(home, [{ peer: "tern", at: "2026-01-01T00:00:00Z", text }]);
  await settle(home);
  for (const query of ["config", "file parse", "ConfigFile", "parseconfigfile", "http server"]) {
    const { hits } = await home.ok(["search", query]);
    expect(hits, query).toMatchObject([{ text: expect.stringContaining("Speed up") }]);
  }
  expect((await home.ok(["search", "onfig"])).hits).toEqual([]);
});
