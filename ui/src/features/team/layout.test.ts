import { expect, test } from "vitest";
import { StableLayout, WIDTH } from "./layout";

const peers = Array.from({ length: 30 }, (_, index) => `p${index}`);
const star = (ids: string[]) =>
  ids.slice(1).map((target) => ({ source: ids[0], target, strength: 0.3 }));

test("a full map keeps every peer inside it, and clear of the others", () => {
  const { height, places } = new StableLayout().arrange(peers, star(peers));
  const points = [...places.values()];
  for (const [index, { x, y }] of points.entries()) {
    expect(Math.abs(x)).toBeLessThan(WIDTH / 2 - 30);
    expect(Math.abs(y)).toBeLessThan(height / 2 - 30);
    for (const other of points.slice(index + 1)) {
      expect(Math.abs(x - other.x) > 70 || Math.abs(y - other.y) > 35).toBe(true);
    }
  }
});

test("the same team gets the same map, and a newcomer moves nobody", () => {
  const first = peers.slice(0, 12);
  const layout = new StableLayout();
  const before = layout.arrange(first, star(first)).places;
  expect(new StableLayout().arrange(first, star(first)).places).toEqual(before);
  const after = layout.arrange(peers, star(peers)).places;
  expect(after.size).toBe(30);
  for (const id of first) expect(after.get(id)).toEqual(before.get(id));
});
