import { expect, test } from "vitest";
import { gap, route } from "./route";

const [from, to] = [
  { x: -150, y: 0 },
  { x: 150, y: 0 },
];

test("a line is straight unless a peer is in its way", () => {
  expect(route(from, to, [{ x: 0, y: 60 }]).control).toEqual({ x: 0, y: 0 });
});

test("a line goes round a peer in its way, on the side that is free", () => {
  const others = [
    { x: 0, y: 0 },
    { x: 0, y: 45 },
  ];
  const curve = route(from, to, others);
  expect(curve.control.y).toBeLessThan(0);
  expect(gap(curve, others)).toBeGreaterThan(20);
});
