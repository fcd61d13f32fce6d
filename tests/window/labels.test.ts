import { expect, test } from "vitest";
import { arrange } from "../../ui/src/features/drift/labels.ts";

const WIDTH = 600;

function arranged(places: number[]) {
  const markers = places.map((at) => ({ at, label: "new lane: core/queue" }));
  return arrange(markers, (at) => at, WIDTH);
}

test("near markers take rows of their own, and the last runs leftward", () => {
  expect(arranged([100, 130, 134, 590]).map(({ row, flipped }) => [row, flipped])).toEqual([
    [0, false],
    [1, false],
    [0, true],
  ]);
});

test("however crowded the timeline is, no label covers another or leaves the chart", () => {
  for (let step = 13; step < 200; step += 1) {
    const labels = arranged(Array.from({ length: 590 / step }, (_, index) => index * step));
    const ends = new Map<number, number>();
    for (const { x, row, room, flipped } of labels) {
      const start = flipped ? x - room : x;
      expect(start, `${step} apart`).toBeGreaterThanOrEqual(ends.get(row) ?? 0);
      expect(start + room).toBeLessThanOrEqual(WIDTH);
      ends.set(row, start + room);
    }
  }
});
