// Where one event repeats another's text, and what stays although it has the same words.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { awake, importDeeds, manyDeeds } from "../support/deeds.ts";
import { answer, scriptedEndpoint } from "../support/endpoint.ts";
import { absent, ERASED_BY_0_1_0, holdReader, readModels, traces } from "../support/erasure.ts";
import { Agent, expect, type Home, test } from "../support/index.ts";
import { Lane, project } from "../support/lanes.ts";
import { FERRY, Persona } from "../support/persona.ts";

const ZEPHYR = "Zephyrine Quagmire <zq@wombat.example>";

const seqOf = (home: Home, kind: string, word = "") =>
  String(
    home.sql(`SELECT seq FROM events WHERE kind = '${kind}' AND body LIKE '%${word}%'`)[0].seq,
  );

const eraseEvent = (home: Home, seq: string) => home.ok(["event", "erase", seq, "--yes"]);

test.for([
  ["its event", (home: Home) => ["event", "erase", seqOf(home, "deed.committed", "vuvuzelas")]],
  ["its author", () => ["peer", "erase", "Zephyrine Quagmire"]],
] as const)("an unmerged commit's subject goes with %s", async ([, command], { home }) => {
  const tree = project(home).worktree("parser");
  tree.commit({ author: ZEPHYR, message: "Tune the vuvuzelas" });
  await home.ok(["import", "git", tree.path]);
  const heron = await Lane.open(home, "heron", tree);
  tree.commit({ message: "Parse dates" });
  async function stopAndBoot() {
    await heron.sleep();
    await heron.wake();
    return (await heron.as("self")).text;
  }
  expect(await stopAndBoot()).toMatch(/Unmerged then: .*Parse dates.*Tune the vuvuzelas/);

  expect((await home.ok([...command(home), "--yes"])).complete).toBe(true);
  expect(traces(home, ["vuzelas"])).toEqual([]);
  // Git still has the commit.
  expect(await stopAndBoot()).toMatch(/Unmerged then: “\w{7} Parse dates”, “\w{7}”/);
  expect(traces(home, ["vuzelas"])).toEqual([]);
});

test("an author's message goes from its co-authors' deeds, and does not come back", async ({
  home,
}) => {
  const main = home.repository();
  const trailers = ["Co-authored-by: Heron <heron@example.com>"];
  main.commit({ author: ZEPHYR, message: "Tune the vuvuzelas", trailers });
  await home.ok(["import", "git", main.path]);
  await home.ok(["peer", "erase", "Zephyrine Quagmire", "--yes"]);
  main.commit({ author: ZEPHYR, message: "Polish the vuvuzelas", trailers });
  await home.ok(["import", "git", main.path]);

  expect(traces(home, ["vuzelas"])).toEqual([]);
  const { deeds } = await home.ok(["deeds", "Heron"]);
  expect(deeds.map((deed: { text: string }) => deed.text)).toEqual(["[erased]", "[erased]"]);
});

test("a name's assent and a persona's checkpoint each take the events that hold their text", async ({
  home,
}) => {
  const heron = await awake(home, "heron");
  const { round } = await home.ok(["name", "sketch", "heron", "Zanzibar", "--reason", "It fits"]);
  await home.ok(["name", "assent", String(round)], heron);
  const endpoint = await scriptedEndpoint();
  endpoint.play(answer(FERRY), answer(FERRY));
  const persona = await Persona.create(home, endpoint.url);
  await persona.cycle("Is the ferry for Timbuktu?");
  await persona.cycle("Is the ferry for Kalamazoo?");

  await eraseEvent(home, seqOf(home, "name.assented"));
  const holders = (text: string) =>
    home.sql(`SELECT kind FROM events WHERE kind LIKE 'persona.%' AND body LIKE '%${text}%'`);
  expect(holders("Timbuktu")).toEqual([{ kind: "persona.asking" }]);
  expect(holders(FERRY.quote)).toEqual(Array(2).fill({ kind: "persona.prepared" }));
  expect(holders("responsibleHuman")).toEqual([{ kind: "persona.created" }]);
  const { hits } = await home.ok(["search", "Timbuktu"]);
  expect(hits.map(({ kind }) => kind).toSorted()).toEqual(["deed.committed", "persona.asking"]);

  const { checkpoints } = (await home.ok(["persona", "show", "wren"])).persona;
  const { events } = await eraseEvent(home, checkpoints.at(-1).seq);
  expect(events).toHaveLength(4);
  expect(traces(home, ["anzibar", "imbuktu"])).toEqual([]);
  expect((await home.ok(["persona", "show", "wren"])).persona.checkpoints).toMatchObject([
    { question: "Is the ferry for Kalamazoo?" },
  ]);
});

test("a boot stays if its lanes do not rest on the erased record", async ({ home }) => {
  const heron = await awake(home, "heron");
  const inCore = { at: new Date(), directions: ["core"] };
  const baseline = manyDeeds("heron", 80).map((deed) => ({ ...deed, ...inCore }));
  await importDeeds(home, baseline);
  const record = async (text: string, direction: string) =>
    String((await home.ok(["record", text, "--direction", direction], heron)).seq);
  const [shared, sole] = [await record("First", "core"), await record("Second", "zanzibar")];
  for (let count = 0; count < 12; count += 1) await record(`Work ${"on ".repeat(70)}`, "core");
  const { text } = await home.ok(["self", "--budget", "600"], heron);
  expect(text).toContain("zanzibar");
  expect(text).not.toMatch(/First|Second/);

  expect((await eraseEvent(home, shared)).bodies).toBe(1);
  expect((await eraseEvent(home, sole)).bodies).toBe(2);
  expect(traces(home, ["anzibar"])).toEqual([]);
});

test("words that were written twice stay, and the report says where", async ({ home }) => {
  const [heron, tern] = [await awake(home, "heron"), await awake(home, "tern")];
  const first = await home.ok(["record", "The door code is zanzibar-7"], heron);
  const again = await home.ok(["record", "Heron says: the door code is zanzibar-7."], tern);
  const { mentions } = await eraseEvent(home, String(first.seq));
  expect(mentions).toMatchObject({ events: 1, seqs: [again.seq] });
});

test("a repository keeps the name that its main work tree's peer took, until that is erased too", async ({
  home,
}) => {
  const main = project(home, "zanzibar");
  const agent = await Agent.start(home, { cwd: main.path });
  await agent.boot();
  await agent.end();
  const heron = await Lane.open(home, "heron", main.worktree("parser"));
  expect((await heron.as("self")).text).toContain("zanzibar");

  const { mentions } = await home.ok(["peer", "erase", "zanzibar", "--yes"]);
  expect(mentions.repositories).toEqual(["zanzibar"]);
  const holders = home.sql("SELECT seq FROM events WHERE body LIKE '%zanzibar%'");
  expect(mentions.seqs).toEqual(holders.map(({ seq }) => seq));
  expect((await home.ok(["repository", "list"])).repositories[0].name).toBe("zanzibar");

  await home.ok(["event", "erase", ...mentions.seqs.map(String), "--yes"]);
  expect(traces(home, ["anzibar"])).toEqual([]);
});

/** What the erasures in the stored home left behind, and what they never asked for. */
const LEFT = ["vuzelas", "lophonic", "anzibar", "imbuktu", "alamazoo", "abberwock", "arwhals"];
const KEPT = ["Chart the harbour", "Mend the nets"];

function openErasedHome(home: Home) {
  cpSync(ERASED_BY_0_1_0, join(home.folder("home"), "trail.sqlite"));
  // As a home's trail is, and a backup is not.
  home.sql("PRAGMA journal_mode = WAL");
  expect(absent(home, LEFT)).toEqual([]);
}

test("the erasures of version 0.1.0 are mended by the next command", async ({ home }) => {
  openErasedHome(home);
  await home.ok(["roster"]);
  expect(traces(home, LEFT)).toEqual([]);
  expect(await home.ok(["erasure", "list"])).toMatchObject({ complete: true, total: 7 });
  const stop = await home.ok(["event", seqOf(home, "worktree.left", "harbour")]);
  expect(stop.body.unmerged).toEqual([expect.stringContaining(KEPT[0])]);
  expect(absent(home, KEPT)).toEqual([]);
  await home.ok(["verify"]);

  const { head } = await home.receipt(["status"]);
  const mended = readModels(home);
  await home.ok(["rebuild"]);
  expect(readModels(home)).toEqual(mended);
  expect((await home.receipt(["status"])).head).toEqual(head);
});

test("they are mended by a restore, and in the trail that it keeps", async ({ home }) => {
  openErasedHome(home);
  expect((await home.ok(["restore", ERASED_BY_0_1_0])).obstacle).toBe(null);
  expect(traces(home, LEFT)).toEqual([]);
});

test("while one cannot be mended, it is not called complete", async ({ home }) => {
  openErasedHome(home);
  await home.ok(["verify"]);
  const release = await holdReader(home);
  expect((await home.run(["status"])).stderr).toContain("an earlier erasure is not complete");
  expect((await home.ok(["erasure", "list"])).complete).toBe(false);

  await release();
  expect((await home.ok(["erasure", "resume"])).complete).toBe(true);
  expect(traces(home, LEFT)).toEqual([]);
});
