import { expect, type Home, test } from "../support/index.ts";
import { awake, newPeer, queue } from "./team.ts";

async function imported(home: Home, ...commits: string[][]) {
  const repository = home.repository();
  for (const [author, ...others] of commits) {
    repository.commit({ author, trailers: others.map((other) => `Co-authored-by: ${other}`) });
  }
  await home.ok(["import", "git", repository.path]);
}

test("a link counts a shared commit once, and unlinking undoes it exactly", async ({ home }) => {
  const [max, mel] = ["max <team@example.com>", "mel <team@example.com>"];
  await imported(home, [max], [mel], [max, mel], [mel, max]);
  const views = () =>
    Promise.all(
      [["roster"], ["drift", "max"], ["drift", "mel"], ["deeds", "mel"]].map((args) =>
        home.ok(args),
      ),
    );
  const before = await views();
  const owners = home.sql("SELECT seq, subject FROM events");

  expect(await home.ok(["peer", "link", "mel", "max"])).toMatchObject({
    name: "max",
    deeds: 4,
    handles: ["max", "mel"],
  });
  expect((await home.ok(["roster"])).total).toBe(1);
  expect((await home.ok(["drift", "mel"])).directions).toMatchObject([{ v: 4 }]);
  expect(home.sql(`SELECT seq, subject FROM events ORDER BY seq LIMIT ${owners.length}`)).toEqual(
    owners.toSorted((a, b) => a.seq - b.seq),
  );

  await home.ok(["peer", "unlink", "mel"]);
  expect(await views()).toEqual(before);
  await home.ok(["rebuild"]);
  expect(await views()).toEqual(before);
});

test("a linked group has one primary, and private text keeps its owner", async ({ home }) => {
  const [old, fresh] = [await newPeer(home, "old"), await newPeer(home, "fresh")];
  await old.record("commitment", "A private promise", "--private");
  expect((await home.refused(["peer", "link", "old", "fresh"])).message).toContain(
    "both peers are awake",
  );
  await old.ok("sleep");
  expect((await fresh.refused("peer", "link", "old", "fresh")).code).toBe("denied");
  await home.ok(["peer", "link", "old", "fresh"]);

  expect((await home.refused(["wake", "old"])).code).toBe("lease_held");
  expect(JSON.stringify([await fresh.ok("self"), await fresh.ok("log")])).not.toContain(
    "private promise",
  );
  expect(await fresh.attest({ commitments: [] })).toEqual([]);
  expect((await fresh.refused("name", "sketch", "old", "Boss", "--reason", "Mine")).code).toBe(
    "denied",
  );
  await fresh.ok("sleep");
  expect((await (await awake(home, "old")).ok("self")).text).toContain("A private promise");
});

test("cycles are refused, and unlinking the middle of a chain keeps the rest", async ({ home }) => {
  for (const handle of ["a", "b", "c"]) await home.ok(["peer", "add", handle]);
  await home.ok(["peer", "link", "a", "b"]);
  await home.ok(["peer", "link", "b", "c"]);
  for (const pair of [
    ["c", "a"],
    ["b", "a"],
    ["a", "a"],
  ]) {
    expect((await home.refused(["peer", "link", ...pair])).message).toContain("cycle");
  }
  expect(await home.ok(["peer", "unlink", "b"])).toMatchObject({
    name: "b",
    linked: [{ name: "a" }],
  });
  expect((await home.refused(["peer", "unlink", "c"])).code).toBe("conflict");
});

test("likely links are suggested with evidence, and wait for the operator", async ({ home }) => {
  const authors = [
    "crew/max <team@example.com>",
    "crew/max <team@example.com>",
    "max <Team@example.com>",
    "Ada Lovelace <ada@example.com>",
    "Ada Lovelace <ada@example.com>",
    "adalovelace <ada@example.org>",
    // Half of a signature in common is not enough.
    "mel <team@example.com>",
    "mayor <one@example.com>",
    "mayor <two@example.com>",
    "Your Name <one@example.com>",
    "Your Name <two@example.com>",
  ];
  await imported(home, ...authors.map((author) => [author]));
  const items = await queue(home);
  const pairs = items.map(({ peer, other }) => `${peer.name} into ${other.name}`);
  expect(pairs.toSorted()).toEqual(["adalovelace into Ada Lovelace", "max into crew/max"]);
  expect((await home.ok(["event", String(items[0].evidence[0])])).kind).toBe("signature.added");
  expect((await home.ok(["roster"])).total).toBe(9);

  const outsider = await newPeer(home, "outsider");
  expect((await outsider.refused("review", "resolve", items[0].id)).code).toBe("denied");
  await home.ok(["review", "resolve", items[0].id, "--verdict", "dismissed"]);
  await home.ok(["peer", "link", items[1].peer.id, items[1].other.id]);
  expect(await queue(home)).toEqual([]);
});
