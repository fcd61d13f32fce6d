import { awake } from "../support/deeds.ts";
import { expect, test } from "../support/index.ts";

test("search covers deeds, notes, claims and former names", async ({ home }) => {
  const repository = home.repository();
  const address = "<agent-0b7e5c1a-3f2d-4e8b-9a6c-5d4f3e2a1b0c@example.com>";
  repository.commit({ author: `Quillon ${address}`, message: "Fix\n\nThe café queue drains" });
  repository.commit({ author: `Wren ${address}` });
  await home.ok(["import", "git", repository.path]);
  const heron = await awake(home, "heron");
  await home.ok(["record", "The Queue needs 队列 docs", "--kind", "note"], heron);
  await home.ok(["claim", "add", "The queue is empty", "--ttl", "1h", "--next", "Look"], heron);

  const found = async (...query) =>
    (await home.ok(["search", ...query])).hits.map((hit) => hit.text);
  expect(await found("queue")).toEqual([
    "The queue is empty",
    "The Queue needs 队列 docs",
    "The café queue drains",
  ]);
  expect(await found("CAFE dra")).toEqual(["The café queue drains"]);
  expect(await found("队列")).toHaveLength(1);
  expect(await found("queue", "--peer", "Wren")).toHaveLength(1);
  expect((await home.ok(["search", "quillon"])).hits[0].peer.name).toBe("Wren");
  const verbs = async (query) => (await home.ok(["search", query])).hits[0].verb;
  expect([await verbs("Quillon"), await verbs("Wren")]).toEqual(["was known as", "is known as"]);
});

test("any query is taken as text", async ({ home }) => {
  const heron = await awake(home, "heron");
  await home.ok(["record", 'Use "a" OR b, NOT near(c) and --force'], heron);
  await home.ok(["record", "Only b"], heron);
  const count = async (query) => (await home.ok(["search", query])).hits.length;
  for (const query of ["a OR b", '"a', "NOT", "NEAR(c", "--force", "^use*", "use:a"]) {
    expect(await count(query), query).toBe(1);
  }
  for (const query of ['"', "*", "%", "'; DROP TABLE events; --"]) {
    expect(await count(query), query).toBe(0);
  }
});
