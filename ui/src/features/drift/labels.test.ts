import { expect, test } from "vitest";
import { arrange } from "./labels";

const WIDTH = 800;

/** One marker at each of these pixels. */
function labelsAt(...places: number[]) {
  const markers = places.map((at) => ({ at, label: "Renamed to heron" }));
  return arrange(markers, (at) => at, WIDTH);
}

test("markers are placed from left to right, and those off the chart are left out", () => {
  expect(labelsAt(400, -1, 0, WIDTH + 1).map(({ x }) => x)).toEqual([0, 400]);
});

test("markers that would touch share a label", () => {
  const shared = labelsAt(100, 111, 112).map(({ markers }) => markers.map(({ at }) => at));
  expect(shared).toEqual([[100, 111], [112]]);
});

test("a label takes the first row that is free", () => {
  expect(labelsAt(0, 20, 40, 400).map(({ row }) => row)).toEqual([0, 1, 2, 0]);
});

test("with no row free, the earlier label is cut short", () => {
  const [first, , , fourth] = labelsAt(0, 20, 40, 60);
  expect(fourth?.row).toBe(0);
  expect(first?.room).toBe(60);
});

test("a label at the right edge runs leftward", () => {
  expect(labelsAt(100, WIDTH - 10).map(({ flipped }) => flipped)).toEqual([false, true]);
});

test.each([13, 29, 50, 97, 200])("labels %i px apart never overlap in a row", (step) => {
  const places = Array.from({ length: Math.floor(WIDTH / step) + 1 }, (_, index) => index * step);
  const labels = labelsAt(...places);
  expect(labels).toHaveLength(places.length);

  const rowEnds = new Map<number, number>();
  for (const { x, row, room, flipped } of labels) {
    const start = flipped ? x - room : x;
    expect(start).toBeGreaterThanOrEqual(rowEnds.get(row) ?? 0);
    rowEnds.set(row, flipped ? x : x + room);
  }
});
