import { expect, test } from "vitest";
import { heightFor, layOut, WIDTH } from "./layout";

const peers = Array.from({ length: 30 }, (_, index) => `p${index}`);
const HEIGHT = heightFor(peers.length);
const star = (ids: string[]) =>
  ids.slice(1).map((target) => ({ source: ids[0], target, strength: 0.3 }));

test("a full map keeps every peer inside it, and clear of the others", () => {
  const points = [...layOut(peers, star(peers), HEIGHT).values()];
  for (const [index, { x, y }] of points.entries()) {
    expect(Math.abs(x)).toBeLessThan(WIDTH / 2 - 30);
    expect(Math.abs(y)).toBeLessThan(HEIGHT / 2 - 30);
    for (const other of points.slice(index + 1)) {
      expect(Math.abs(x - other.x) > 70 || Math.abs(y - other.y) > 35).toBe(true);
    }
  }
});

test("the same team gets the same map, and a newcomer moves nobody", () => {
  const first = peers.slice(0, 12);
  const before = layOut(first, star(first), HEIGHT);
  expect(layOut(first, star(first), HEIGHT)).toEqual(before);
  const after = layOut(peers, star(peers), HEIGHT, before);
  expect(after.size).toBe(30);
  for (const id of first) expect(after.get(id)).toEqual(before.get(id));
});
