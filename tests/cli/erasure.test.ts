import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { awake } from "../support/deeds.ts";
import { absent, holdReader, readModels, threeAuthors, traces } from "../support/erasure.ts";
import { CLI, expect, type Home, test, until } from "../support/index.ts";
import { Persona } from "../support/persona.ts";

const names = async (home: Home) =>
  (await home.ok(["roster", "--all"])).peers.map((peer) => peer.name).sort();

/** Deeds of five peers, in runs, so that SQLite moves rows between pages as it shrinks them. */
function manyDeeds(home: Home, count: number) {
  const line = (_, index: number) => {
    const owner = Math.floor(index / 7) % 5;
    const word = owner === 0 ? "quetzalcoatl" : "ordinary";
    return JSON.stringify({
      peer: owner === 0 ? "marmaduke" : `peer-${owner}`,
      at: new Date(Date.UTC(2026, 0, 1) + ((index * 7919) % 400) * 86_400_000).toISOString(),
      text: `${word} ${index} `.repeat(1 + ((index * 31) % 40)),
      directions: [`${word}/${(index * 17) % 97}`],
    });
  };
  return home.file("deeds.jsonl", Array.from({ length: count }, line).join("\n"));
}

test("no file holds two erased peers, before or after a rebuild and a new import", async ({
  home,
}) => {
  const { repository, zephyr, words } = await threeAuthors(home);
  const { token } = await home.ok(["wake", "Zephyrine Quagmire", "--model", "gargoyle-9"]);
  await home.ok(["record", "Polish the obsidianware", "--kind", "commitment"], { token });
  await home.ok(["record", "Afraid of narwhals", "--kind", "note", "--private"], { token });
  await home.ok(["claim", "add", "The yurts are up", "--ttl", "1h", "--next", "inspect"], {
    token,
  });
  await home.ok(["self"], { token });
  await home.ok(["peer", "handle", "Osgood Thackeray", "pumpernickel"]);
  const secrets = [
    ...words.zephyr,
    ...words.osgood,
    "gargoyle",
    "sidianware",
    "arwhals",
    "urts are",
    "pernickel",
  ];
  expect(absent(home, secrets)).toEqual([]);

  const erased = [];
  for (const peer of ["Zephyrine Quagmire", "pumpernickel"]) {
    const receipt = await home.ok(["peer", "erase", peer, "--yes"]);
    expect(receipt).toMatchObject({ complete: true, obstacle: null, mentions: { events: 0 } });
    erased.push(receipt.subjects[0].id);
  }
  expect(traces(home, secrets)).toEqual([]);
  expect((await home.refused(["record", "Still here"], { token })).code).toBe("fenced");
  expect((await home.refused(["peer", "show", erased[0]])).code).toBe("erased");

  const purged = readModels(home);
  await home.ok(["rebuild"]);
  expect(readModels(home)).toEqual(purged);
  expect(traces(home, secrets)).toEqual([]);

  repository.commit({ author: zephyr, message: "More of the xylophonic cache" });
  for (const folder of [repository, repository.clone("clone")]) {
    expect((await home.ok(["import", "git", folder.path])).deeds).toBe(0);
  }
  expect(traces(home, secrets)).toEqual([]);
  expect(await names(home)).toEqual(["Heron"]);
  expect((await home.ok(["search", "queue"])).hits).toHaveLength(1);
  await home.ok(["verify"]);

  const { events } = await home.ok(["log", "--kind", "peer.born"]);
  const placeholders = events.filter((event) => event.body === null);
  expect(placeholders.map((event) => event.subject.name).sort()).toEqual(
    erased.map((id) => `[erased] ${id}`).sort(),
  );
  expect((await home.refused(["event", String(placeholders[0].seq)])).code).toBe("erased");
});

test("it previews linked peers and others' mentions, and erases nothing unasked", async ({
  home,
}) => {
  const { words } = await threeAuthors(home);
  await home.ok(["peer", "link", "Osgood Thackeray", "Zephyrine Quagmire"]);
  await home.ok(["wake", "osgood-thackeray"]);
  const { token } = await home.ok(["wake", "Heron"]);
  const mention = await home.ok(["record", "Paired with\nzephyrine quagmire."], { token });
  await home.ok(["record", "Zephyrine Quagmire again", "--private"], { token });
  const before = await home.receipt(["peer", "erase", "osgood-thackeray", "--preview"]);

  expect(before.data).toMatchObject({
    erasure: null,
    complete: false,
    mentions: { events: 1, seqs: [mention.seq] },
    subjects: [
      { linked: false, awake: false, labels: expect.arrayContaining(["zq-4471@wombat.example"]) },
      { linked: true, awake: true, labels: expect.arrayContaining(["Osgood Thackeray"]) },
    ],
  });
  expect((await home.refused(["peer", "erase", "Heron"])).code).toBe("denied");
  expect((await home.refused(["peer", "erase", "Heron", "--yes"], { token })).code).toBe("denied");
  const piped = await home.run(["peer", "erase", "osgood-thackeray"], { input: "yes\n" });
  expect(piped.status).toBe(1);
  expect(piped.stdout).toContain("(linked) (its run ends first)");
  expect((await home.receipt(["status"])).head).toEqual(before.head);

  await home.ok(["peer", "erase", "osgood-thackeray", "--yes"]);
  expect(await names(home)).toEqual(["Heron"]);
  expect(traces(home, [...words.osgood, "wombat", "lophonic"])).toEqual([]);
});

test("a terminal is asked first", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const answer = async (typed: string) => {
    const terminal = home.start("script", ["-qec", `"$CLI" peer erase heron`, "/dev/null"], {
      env: { CLI },
    });
    let shown = "";
    terminal.stdout!.on("data", (chunk) => (shown += chunk));
    await until("the question", async () => shown.includes("Type yes"));
    terminal.stdin!.write(typed);
    return (await once(terminal, "close"))[0];
  };
  expect(await answer("no\n")).toBe(1);
  expect(await names(home)).toEqual(["heron"]);
  expect(await answer("yes\n")).toBe(0);
  expect(await names(home)).toEqual([]);
});

test("one event's text goes, with the boots that quoted it and its co-authors' copies", async ({
  home,
}) => {
  const repository = home.repository();
  repository.commit({
    author: "Heron <heron@example.com>",
    message: "The door code is zanzibar-7",
    trailers: ["Co-authored-by: Tern <tern@example.com>"],
  });
  await home.ok(["import", "git", repository.path]);
  const { token } = await home.ok(["wake", "Heron"]);
  const promise = ["record", "Use the phrase quixotically", "--kind", "commitment", "--key", "k"];
  const { seq } = await home.ok(promise, { token });
  await home.ok(["self"], { token });
  await home.ok(["retire", String(seq)], { token });
  await home.ok(["record", "Unrelated work"], { token });
  const [commit] = (await home.ok(["search", "door"])).hits;

  const receipt = await home.ok(["event", "erase", String(seq), String(commit.seq), "--yes"]);
  expect(receipt).toMatchObject({ complete: true, bodies: 4 });
  expect(await home.ok(promise, { token })).toEqual({ seq, repeated: true });
  await home.ok(["import", "git", repository.path]);
  expect(traces(home, ["anzibar", "uixotically"])).toEqual([]);

  expect((await home.ok(["boots", "Heron"])).boots[0].text).toBe("[erased]");
  const { text, items } = await home.ok(["self"], { token });
  expect(text).toContain("Unrelated work");
  expect(items.map((item) => item.seq)).not.toContain(seq);
  await home.ok(["verify"]);
  expect((await home.refused(["event", "erase", "9999", "--yes"])).code).toBe("not_found");
});

test("names sketched for it go, and a name that it sketched stays with its bearer", async ({
  home,
}) => {
  const tokens = {};
  for (const peer of ["mordecai", "heron"]) {
    await home.ok(["peer", "add", peer]);
    tokens[peer] = { token: (await home.ok(["wake", peer])).token };
  }
  const sketch = (by: string, ...rest: string[]) =>
    home.ok(["name", "sketch", ...rest], tokens[by]);
  await sketch("heron", "mordecai", "Balthazar", "--reason", "It is sesquipedalian");
  const { round } = await sketch("mordecai", "heron", "Quill", "--reason", "It is calligraphic");
  expect((await home.ok(["self"], tokens["heron"])).text).toContain("mordecai");
  await home.ok(["name", "assent", String(round)], tokens["heron"]);

  await home.ok(["peer", "erase", "mordecai", "--yes"]);
  expect(traces(home, ["ordecai", "althazar", "quipedalian", "lligraphic"])).toEqual([]);
  expect(await names(home)).toEqual(["Quill"]);
  await home.ok(["name", "history", "heron"]);
});

test("a boot goes with a vetoed name, a sketcher's name or a former engine that it showed", async ({
  home,
}) => {
  const [heron, moss] = [await awake(home, "heron"), await awake(home, "moss")];
  async function takeName(peer: string, as: object, name: string) {
    const { round } = await home.ok(["name", "sketch", peer, name, "--reason", "It fits"]);
    await home.ok(["name", "assent", String(round)], as);
    return String(round);
  }
  await home.ok(["name", "veto", await takeName("heron", heron, "Zanzibar"), "--reason", "No"]);
  await takeName("moss", moss, "Timbuktu");
  await home.ok(["name", "sketch", "heron", "Egret", "--reason", "It fits"], moss);
  for (const [model, since] of [
    ["kalamazoo-1", "9d ago"],
    ["gpt-5", "3d ago"],
  ]) {
    await home.ok(["era", "add", "heron", "--model", model, "--since", since]);
  }
  for (const word of ["Zanzibar", "Timbuktu", "kalamazoo"]) {
    expect((await home.ok(["self"], heron)).text).toContain(word);
    const holding = `SELECT seq FROM events WHERE kind != 'self.delivered' AND body LIKE '%${word}%' LIMIT 1`;
    for (let found; (found = home.sql(holding)[0]);) {
      await home.ok(["event", "erase", String(found.seq), "--yes"]);
    }
    expect(traces(home, [word])).toEqual([]);
  }
});

test("an operator's name and reasons go, and what they imported stays", async ({ home }) => {
  await home.ok(["config", "set", "operator", "Wilhelmina"]);
  await threeAuthors(home);
  await home.ok(["wake", "Heron"]);
  await home.ok(["wake", "end", "Heron", "--reason", "It was being obstreperous"]);
  expect(absent(home, ["wilhelmina", "obstreperous"])).toEqual([]);

  expect((await home.ok(["operator", "erase", "Wilhelmina", "--yes"])).complete).toBe(true);
  expect(traces(home, ["wilhelmina", "obstreperous"])).toEqual([]);
  expect(readFileSync(join(home.path, "config.toml"), "utf8")).toBe("");
  expect((await home.ok(["search", "queue"])).hits).toHaveLength(2);
});

test("an erased login name does not come back with the next act", async ({ home }) => {
  const env = { USER: "bartholomew" };
  await home.ok(["peer", "add", "heron"], { env });
  await home.ok(["operator", "erase", "bartholomew", "--yes"], { env });
  await home.ok(["peer", "add", "tern"], { env });

  expect(traces(home, ["bartholomew"])).toEqual([]);
  const { operators } = await home.ok(["operator", "list"], { env });
  expect(operators).toMatchObject([{ name: "unnamed operator", present: true }]);
});

test("an open reader keeps it incomplete, and asking again finishes it", async ({ home }) => {
  const { words } = await threeAuthors(home);
  const release = await holdReader(home);
  const error = await home.refused(["peer", "erase", "osgood-thackeray", "--yes"]);
  expect(error).toMatchObject({ code: "unavailable", details: { complete: false } });
  expect(traces(home, words.osgood)).not.toEqual([]);
  expect((await home.ok(["erasure", "list"])).complete).toBe(false);

  await release();
  const receipt = await home.ok(["peer", "erase", "osgood-thackeray", "--yes"]);
  expect(receipt).toMatchObject({ complete: true, erasure: error.details.erasure });
  expect(traces(home, words.osgood)).toEqual([]);
});

test("a killed erasure resumes, and leaves no stray copy in any page", async ({ home }) => {
  const deeds = manyDeeds(home, 6000);
  await home.ok(["import", "jsonl", deeds]);
  // The reader keeps the erasure from finishing before the kill lands.
  const release = await holdReader(home);
  const erasing = home.spawn(["peer", "erase", "marmaduke", "--yes"]);
  const closed = once(erasing, "close");
  await until(
    "the first slice",
    async () => home.sql("SELECT 1 FROM events WHERE body IS NULL LIMIT 1").length > 0,
  );
  erasing.kill("SIGKILL");
  await closed;
  await release();
  await home.ok(["verify"]);
  expect((await home.ok(["erasure", "list"])).complete).toBe(false);

  expect(await home.ok(["erasure", "resume"])).toMatchObject({ complete: true, total: 1 });
  expect(await home.ok(["import", "jsonl", deeds])).toMatchObject({ deeds: 0, repeated: 6000 });
  const later = JSON.stringify({ peer: "Marmaduke", at: "2026-03-01T00:00:00Z", text: "Back" });
  expect(await home.ok(["import", "jsonl", "-"], { input: later })).toMatchObject({
    deeds: 0,
    erased: 1,
  });
  expect(traces(home, ["etzalcoatl", "marmaduke"])).toEqual([]);
  expect(await names(home)).toHaveLength(4);
  await home.ok(["verify"]);
});

test("a persona's repository goes with it", async ({ home }) => {
  const persona = await Persona.create(home, "http://127.0.0.1:9/v1");
  await persona.wake();
  await home.ok(["import", "git", persona.path]);
  expect(traces(home, ["wren"])).not.toEqual([]);
  await home.ok(["peer", "erase", "wren", "--yes"]);
  expect(traces(home, ["wren"])).toEqual([]);
});
