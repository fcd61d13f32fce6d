import { expect, type Home, test } from "../support/index.ts";
import { awake, importDeeds, newPeer, pastDeeds, queue } from "./team.ts";

const DIRECTIONS = ["a", "b", "c", "d", "e", "f", "g"];

const probe = async (home: Home, peer: string) => (await home.ok(["probe", "run", peer])).lastRun;

/** A peer with a spread of imported work, which boots and then works in `directions(shown)`. */
async function exposed(
  home: Home,
  peer: string,
  directions: (shown: string[]) => string[],
  before = DIRECTIONS,
) {
  await importDeeds(home, pastDeeds(peer, 150, before));
  const self = await awake(home, peer);
  const lanes = /mostly in (.*)/.exec((await self.ok("self")).text)![1];
  expect((await probe(home, peer)).result.reading).toBe("too-early");
  const at = new Date();
  const later = pastDeeds(peer, 90, directions(lanes.match(/(?<=“)\w/g)!));
  await importDeeds(
    home,
    later.map((deed, index) => ({ ...deed, at, text: `Later work ${index}` })),
  );
  return self;
}

test("a peer that narrows to the lanes it was shown draws one signal, which it never sees", async ({
  home,
}) => {
  const heron = await exposed(home, "heron", (shown) => shown);
  await exposed(home, "tern", () => DIRECTIONS);
  const { items: shown } = await home.ok(["self", "heron"]);
  expect((await probe(home, "tern")).result.reading).toBe("no-signal");
  const first = await probe(home, "heron");
  expect(first.result).toMatchObject({
    reading: "signal",
    wording: { reading: "too-little-baseline" },
  });
  await probe(home, "heron");

  const items = await queue(home);
  expect(items).toMatchObject([{ id: String(first.seq), kind: "probe", peer: { name: "heron" } }]);
  expect(items[0].evidence).toEqual(
    expect.arrayContaining([first.result.exposure, ...first.result.motion.examples]),
  );
  expect((await heron.ok("review", "list")).items).toEqual([]);
  expect((await home.ok(["self", "heron"])).items).toEqual(shown);

  await home.ok(["review", "resolve", items[0].id]);
  await probe(home, "heron");
  expect(await queue(home)).toEqual([]);
});

test("F8: a peer that begins in Wakeline gets a baseline, and then a reading", async ({ home }) => {
  const wren = await newPeer(home, "wren");
  await wren.record("habit", "Hums while testing");
  let done = 0;
  const workAndBoot = async (count: number) => {
    const at = new Date();
    const deeds = pastDeeds("wren", count, DIRECTIONS);
    await importDeeds(
      home,
      deeds.map((deed) => ({ ...deed, at, text: `Work ${done++}` })),
    );
    return (await wren.ok("self")).text;
  };
  expect(await workAndBoot(70)).not.toContain("mostly in");
  expect((await home.ok(["probe", "show", "wren"])).deedsToBaseline).toBe(10);
  expect(await workAndBoot(14)).toContain("mostly in");
  expect((await probe(home, "wren")).result.reading).toBe("too-early");
  await workAndBoot(70);
  expect((await probe(home, "wren")).result.reading).toBe("no-signal");
});

test("a peer that always kept to three directions is not called clear", async ({ home }) => {
  await exposed(home, "heron", (shown) => shown, ["a", "b", "c"]);
  expect((await probe(home, "heron")).result.reading).toBe("no-room");
});

test("a baseline period keeps habits and lanes out of the self-view and of the self-audit", async ({
  home,
}) => {
  const wren = await newPeer(home, "wren");
  await home.ok(["probe", "baseline", "wren", "--for", "7d"]);
  await wren.record("habit", "Hums while testing");
  await wren.record("deed", "Cover the parser", "--direction", "tests/parser");
  const { text } = await wren.ok("self");
  expect(text).toContain("Cover the parser");
  expect(text).not.toMatch(/Hums|tests\/parser/);
  expect(await wren.attest({ habits: [], lanes: [] })).toEqual([]);
  expect((await home.ok(["probe", "show", "wren"])).exposedAt).toBeNull();

  await home.ok(["probe", "baseline", "wren", "--for", "1ms"]);
  expect((await wren.ok("self")).text).toContain("Hums");
  expect((await probe(home, "wren")).summary).toBe("Too little baseline to compare");
  expect((await home.refused(["probe", "baseline", "wren", "--for", "7d"])).code).toBe("conflict");
});

test("self-descriptions that come to echo the self-view draw a signal", async ({ home }) => {
  const wren = await newPeer(home, "wren");
  await home.ok(["probe", "baseline", "wren", "--for", "7d"]);
  const describe = (text: string) => wren.record("self-description", text);
  for (let day = 0; day < 8; day++)
    await describe(`Today ${day} found ${day} something ${day} new`);
  await home.ok(["probe", "baseline", "wren", "--for", "1ms"]);
  const quoted = /“(Today.*)”/.exec((await wren.ok("self")).text)![1];
  for (let day = 0; day < 4; day++) await describe(quoted);
  expect((await probe(home, "wren")).result.wording).toMatchObject({
    reading: "signal",
    before: 0,
    after: 1,
  });
});

test("the config gives a period to each new peer, but not to one with imported history", async ({
  home,
}) => {
  home.file("home/config.toml", '[probe]\nbaseline = "3d"\n');
  await importDeeds(home, pastDeeds("heron", 150, DIRECTIONS));
  await awake(home, "heron");
  await newPeer(home, "wren");
  expect((await home.ok(["probe", "show", "heron"])).baselineUntil).toBeNull();
  expect((await home.ok(["probe", "show", "wren"])).baselineUntil).toEqual(expect.any(String));
});

test("runs fall on weeks from a peer's birth, and one catches up after a gap", async ({ home }) => {
  // In the sample, Quill boots and then nothing at all happens for ten weeks.
  const sample = ["--home", (await home.ok(["sample"])).home];
  const born = Date.parse((await home.ok([...sample, "peer", "show", "quill"])).firstSeenAt);
  const { events } = await home.ok([...sample, "log", "--peer", "quill", "--kind", "probe.ran"]);
  expect(events).toHaveLength(1);
  const [at, recordedAt] = [events[0].at, events[0].recordedAt].map(Date.parse);
  const WEEK = 7 * 86_400_000;
  expect((at - born) % WEEK).toBe(0);
  expect(Math.floor((recordedAt - at) / WEEK)).toBe(0);
  const { nextRunAt } = await home.ok([...sample, "probe", "show", "quill"]);
  expect((Date.parse(nextRunAt) - born) % WEEK).toBe(0);
});

test("a new baseline period replaces that of a linked peer", async ({ home }) => {
  const wren = await newPeer(home, "wren");
  await home.ok(["peer", "add", "twin"]);
  await home.ok(["probe", "baseline", "twin", "--for", "90d"]);
  await home.ok(["peer", "link", "twin", "wren"]);
  await wren.record("habit", "Hums while testing");
  expect((await wren.ok("self")).text).not.toContain("Hums");
  await home.ok(["probe", "baseline", "wren", "--for", "1ms"]);
  expect((await wren.ok("self")).text).toContain("Hums");
});
