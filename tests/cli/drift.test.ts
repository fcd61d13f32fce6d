import { awake, importDeeds } from "../support/deeds.ts";
import { expect, test } from "../support/index.ts";

const figures = ({ directions }) =>
  Object.fromEntries(directions.map(({ direction, v, s, r }) => [direction, [v, s, r]]));

test("a deed's measure is split over its directions, and shift compares two windows", async ({
  home,
}) => {
  const deed = (at, ...directions) => ({ peer: "heron", at, text: "Work", directions });
  await importDeeds(home, [deed("2026-01-05T10:00:00Z", "core")]);
  expect(figures(await home.ok(["drift", "heron"]))).toEqual({ core: [1, 0, null] });
  await importDeeds(home, [
    deed("2026-01-05T10:10:00Z", "core", "docs"),
    deed("2026-06-01T10:00:00Z", "docs"),
    deed("2026-06-01T10:10:00Z"),
  ]);
  const drift = await home.ok(["drift", "heron"]);
  expect(figures(drift)).toEqual({
    core: [1.5, 0, -0.75],
    docs: [1.5, 0, 0.25],
    unattributed: [1, 0, 0.5],
  });
  expect(drift).toMatchObject({ grain: "week", evolutionRate: 0.75 });
  const before = await home.ok(["drift", "heron", "--as-of", "2026-01-05T10:05:00Z"]);
  expect(figures(before)).toEqual({ core: [1, 0, null] });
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
