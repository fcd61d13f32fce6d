import { seeded, shuffled } from "../../scripts/lib/random.js";
import { awake, importDeeds } from "../support/deeds.ts";
import { expect, test } from "../support/index.ts";

const figures = ({ directions }) =>
  Object.fromEntries(directions.map(({ direction, v, s, r }) => [direction, [v, s, r]]));

test("a deed's measure is split over its directions, and a few deeds show no shift", async ({
  home,
}) => {
  const deed = (at, ...directions) => ({ peer: "heron", at, text: "Work", directions });
  await importDeeds(home, [
    deed("2026-01-05T10:00:00Z", "core"),
    deed("2026-01-05T10:10:00Z", "core", "docs"),
    deed("2026-06-01T10:00:00Z", "docs"),
    deed("2026-06-01T10:10:00Z"),
  ]);
  const drift = await home.ok(["drift", "heron"]);
  expect(figures(drift)).toEqual({
    core: [1.5, 0, null],
    docs: [1.5, 0, null],
    unattributed: [1, 0, null],
  });
  expect(drift).toMatchObject({ grain: "week", enoughWork: false, moves: [], evolutionRate: null });
  expect((await home.run(["drift", "heron"])).stdout).toContain("too little work");
  const before = await home.ok(["drift", "heron", "--as-of", "2026-01-05T10:05:00Z"]);
  expect(figures(before)).toEqual({ core: [1, 0, null] });
});

/** One deed a day from the start of 2025, each in the next of `directions`. */
function daily(peer: string, directions: string[]) {
  return directions.map((direction, day) => ({
    peer,
    at: new Date(Date.UTC(2025, 0, 1 + day)),
    text: "Work",
    directions: [direction],
  }));
}

test("F1: shuffled work seldom moves, and a planted change of lane is found", async ({ home }) => {
  const random = seeded(1);
  const mix = [..."aaaaaabbbccdefg".repeat(6)];
  const peers = Array.from({ length: 10 }, (_, index) => `peer-${index}`);
  const planted = [...shuffled(mix, random).slice(0, 60), ..."z".repeat(30)];
  await importDeeds(home, [
    ...peers.flatMap((peer) => daily(peer, shuffled(mix, random))),
    ...daily("planted", planted),
  ]);
  let moved = 0;
  for (const peer of peers) {
    if (/moved|New lanes|gone quiet/.test((await home.ok(["self", peer])).text)) moved++;
  }
  expect(moved).toBeLessThanOrEqual(1);

  const drift = await home.ok(["drift", "planted"]);
  expect(drift.moves).toMatchObject([{ from: "a", toward: "z", deedsBefore: 60, deedsAfter: 30 }]);
  expect(drift.directions[0]).toMatchObject({ direction: "z", r: 1, lane: "new" });
  expect(drift.evolutionRate).toBeGreaterThan(0);
  const { text } = await home.ok(["self", "planted"]);
  expect(text).toContain("It last moved from “a” toward “z”, around 2025-03-02.");
  expect(text).toContain("Lanes gone quiet: “a”");
  expect(/mostly in .*/.exec(text)![0]).not.toContain("“a”");
});

test("a lane that a peer moved away from, and still works in, is not called steady", async ({
  home,
}) => {
  await importDeeds(home, daily("heron", [..."aaaaaaabcc".repeat(6), ..."abbbbbbbcc".repeat(6)]));
  const { stdout } = await home.run(["drift", "heron"]);
  expect(stdout).toMatch(/^\s*a .* shrunk$/m);
  expect(stdout).toMatch(/^\s*b .* grown$/m);
  expect(stdout).toMatch(/^\s*c .* steady$/m);
});

test("a move before the latest 500 deeds is found from the weekly sums", async ({ home }) => {
  await importDeeds(home, daily("heron", [..."a".repeat(68), ..."b".repeat(560)]));
  expect((await home.ok(["drift", "heron"])).moves).toMatchObject([
    { at: expect.stringContaining("2025-03-10"), from: "a", toward: "b", deedsAfter: 560 },
  ]);
});

test("a stall is counted beside motion, and never taken from it", async ({ home }) => {
  const heron = await awake(home, "heron");
  await home.ok(["record", "Tune it", "--direction", "core"], heron);
  await home.ok(["record", "No database", "--kind", "stall", "--direction", "core"], heron);
  expect(figures(await home.ok(["drift", "heron"]))).toEqual({ core: [1, 1, null] });
});

test("a commit's directions are its folders, until the config maps them", async ({ home }) => {
  const repository = home.repository();
  const paths = ["internal/cmd/deep/a.go", "internal/cmd/b.go", "web/ü x.ts", "README.md", "a/b/c"];
  repository.commit({ files: Object.fromEntries(paths.map((path) => [path, ""])) });
  await home.ok(["import", "git", repository.path]);
  const quarter = [0.25, 0, null];
  const drift = await home.ok(["drift", "ada"]);
  expect(figures(drift)).toEqual({
    "internal/cmd": quarter,
    web: quarter,
    "(root)": quarter,
    "a/b": quarter,
  });
  expect(drift.directions[0].repository).toBe("project");

  const deeds = () => home.sql("SELECT hex(hash) FROM events WHERE kind = 'deed.committed'");
  const stored = deeds();
  await home.ok(["config", "set", "directions.product", '["internal/**", "web/**", "a/**"]']);
  const half = [0.5, 0, null];
  expect(figures(await home.ok(["drift", "ada"]))).toEqual({ product: half, "(root)": half });
  expect(deeds()).toEqual(stored);
  expect((await home.ok(["deeds", "ada", "--direction", "product"])).deeds).toHaveLength(1);
});
