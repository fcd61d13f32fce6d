// The way of a line between two peers. One that ran through a third would seem to tie that one too.
import type { Point } from "./layout";

/** The largest dot, with its ring and a gap. */
const CLEARANCE = 24;
/** How far the middle of a line may move to either side, the least first. */
const BENDS = [0, 20, -20, 35, -35, 50, -50, 70, -70];
const SAMPLES = 40;

export interface Curve {
  from: Point;
  control: Point;
  to: Point;
}

function bent(from: Point, to: Point, bend: number): Curve {
  const [across, down] = [to.x - from.x, to.y - from.y];
  // A quadratic curve gets half way to its control point.
  const pull = (2 * bend) / (Math.hypot(across, down) || 1);
  const control = { x: from.x + across / 2 - down * pull, y: from.y + down / 2 + across * pull };
  return { from, control, to };
}

/** How near a curve comes to any of these points. */
export function gap({ from, control, to }: Curve, points: Point[]) {
  let least = Infinity;
  for (let sample = 0; sample <= SAMPLES; sample++) {
    const done = sample / SAMPLES;
    const at = (axis: keyof Point) =>
      (1 - done) ** 2 * from[axis] + 2 * done * (1 - done) * control[axis] + done ** 2 * to[axis];
    const [x, y] = [at("x"), at("y")];
    for (const point of points) least = Math.min(least, Math.hypot(x - point.x, y - point.y));
  }
  return least;
}

/** The straightest curve that keeps clear of `others`, or else the one that comes least near. */
export function route(from: Point, to: Point, others: Point[]) {
  let best = { curve: bent(from, to, 0), room: -1 };
  for (const bend of BENDS) {
    const curve = bent(from, to, bend);
    const room = gap(curve, others);
    if (room >= CLEARANCE) return curve;
    if (room > best.room) best = { curve, room };
  }
  return best.curve;
}
