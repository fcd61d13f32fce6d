import { describe, expect, test } from "vitest";
import type { Data } from "$lib/api";
import { DAY, HOUR } from "$lib/format";
import { bands, bars, directionColour, directionLabel, extent, lastingLane } from "./drawing";

const day = (index: number) => Date.parse("2025-03-03T00:00:00Z") + index * DAY;
const iso = (index: number) => new Date(day(index)).toISOString();

function windowOf(index: number, total: number, parts: number[], stalls = 0) {
  return { start: iso(index), end: iso(index + 1), v: total, s: stalls, parts };
}

function drift(fields: object) {
  const directions = [{ direction: "parser" }, { direction: "queue" }, { direction: "docs" }];
  return { windows: [], eras: [], directions, ...fields } as unknown as Data<"drift">;
}

test("a lane whose share has shifted is not called steady", () => {
  const words = [0.3, -0.3, null].map((r) => lastingLane({ r }));
  expect(words).toEqual(["grown", "shrunk", "steady"]);
});

describe("bars", () => {
  test("a quiet window gets an empty bar", () => {
    const windows = [windowOf(0, 2, [2, 0], 1), windowOf(2, 3, [0, 3])];
    expect(bars(drift({ windows }), { start: day(0), end: day(3) })).toMatchObject([
      { start: day(0), end: day(1), total: 2, stalls: 1, parts: [{ label: "parser", value: 2 }] },
      { start: day(1), end: day(2), total: 0, stalls: 0, parts: [] },
      { start: day(2), end: day(3), total: 3, stalls: 0, parts: [{ label: "queue", value: 3 }] },
    ]);
  });

  test("what no series holds is drawn as the rest, unless it is a rounding error", () => {
    const windows = [windowOf(0, 5, [1, 1]), windowOf(1, 0.1 + 0.2, [0.3, 0])];
    const [busy, rounded] = bars(drift({ windows }), { start: day(0), end: day(2) });
    expect(busy?.parts.at(-1)).toMatchObject({ label: "all others", value: 3 });
    expect(rounded?.parts.map(({ label }) => label)).toEqual(["parser"]);
  });

  test("a peer with no deeds has no bars and no extent", () => {
    expect(bars(drift({}), { start: day(0), end: day(3) })).toEqual([]);
    expect(extent(drift({}))).toBeUndefined();
  });
});

test("the extent widens in whole windows to hold a zoom, and never narrows", () => {
  const active = drift({ windows: [windowOf(2, 1, [1]), windowOf(4, 1, [1])] });
  const whole = { start: day(2), end: day(5) };
  expect(extent(active)).toEqual(whole);
  expect(extent(active, { start: day(3), end: day(4) })).toEqual(whole);
  expect(extent(active, { start: day(2) - HOUR, end: day(6) + HOUR })).toEqual({
    start: day(1),
    end: day(7),
  });
});

test("a direction names its repository only where that tells it from another", () => {
  const labels = (...directions: object[]) => {
    const data = drift({ directions });
    return data.directions.map((direction) => directionLabel(data, direction));
  };
  const shop = { direction: "docs", repository: "shop" };
  expect(labels(shop, { direction: "core", repository: "shop" })).toEqual(["docs", "core"]);
  expect(labels(shop, { direction: "ui", repository: "site" })).toEqual(["shop: docs", "site: ui"]);
  expect(labels(shop, { direction: "talks", repository: null })).toEqual(["docs", "talks"]);
  expect(labels(shop, { direction: "docs", repository: null })).toEqual(["shop: docs", "docs"]);
});

test("a direction with no series of its own has the colour of the rest", () => {
  const data = drift({ windows: [windowOf(0, 3, [1, 1])] });
  expect(directionColour(data, 1)).toBe("var(--series-1)");
  expect(directionColour(data, 2)).toBe("var(--series-rest)");
});

test("the present era has no end, and a family's eras share a colour", () => {
  const eras = [
    { engine: "Opus 4.5", family: "opus", since: iso(0), until: iso(1) },
    { engine: "Opus 4.6", family: "opus", since: iso(1), until: null },
  ];
  const [past, present] = bands(drift({ eras }));
  expect(past).toMatchObject({ label: "Opus 4.5", start: day(0), end: day(1) });
  expect(present).toMatchObject({ end: Number.MAX_SAFE_INTEGER, colour: past?.colour });
});
