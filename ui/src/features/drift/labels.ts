// Where the timeline's markers go, so that as many labels as possible can be read. All in pixels.
import type { Marker } from "./chart";

export interface Label {
  x: number;
  /** Markers that would touch share one diamond, until a zoom parts them. */
  markers: [Marker, ...Marker[]];
  row: number;
  /** How wide it may be, with its diamond. */
  room: number;
  /** Whether it runs leftward from its diamond. */
  flipped: boolean;
}

const ROWS = 3;
const DIAMOND = 12;
/** A generous mean for the labels' type. One that turns out wider is cut with an ellipsis. */
const LETTER = 6.4;
const WIDEST = 220;

const wanted = ({ markers }: Label) =>
  Math.min(WIDEST, 2 * DIAMOND + LETTER * (markers[0].label.length + (markers[1] ? 3 : 0)));

export function arrange(markers: Marker[], xOf: (at: number) => number, width: number): Label[] {
  const labels: Label[] = [];
  for (const marker of markers.toSorted((a, b) => a.at - b.at)) {
    const [x, last] = [xOf(marker.at), labels.at(-1)];
    if (x < 0 || x > width) continue;
    if (last && x - last.x < DIAMOND) last.markers.push(marker);
    else labels.push({ x, markers: [marker], row: 0, room: 0, flipped: false });
  }

  const lastInRow = Array.from<Label | undefined>({ length: ROWS });
  for (const label of labels) {
    const { x } = label;
    label.flipped = x + wanted(label) > width && x > width / 2;
    const start = label.flipped ? x - wanted(label) : x;
    const ends = lastInRow.map((last) =>
      last ? last.x + (last.flipped ? DIAMOND : last.room) : 0,
    );
    const free = ends.findIndex((end) => end <= start);
    label.row = free < 0 ? ends.indexOf(Math.min(...ends)) : free;

    // With no row free, it takes room from the label before it, or makes do with what that leaves.
    const [before, gap] = [lastInRow[label.row], x - (ends[label.row] ?? 0)];
    if (gap < DIAMOND) label.flipped = false;
    if (gap < 0 && before && !before.flipped) before.room = x - before.x;
    label.room = Math.max(DIAMOND, Math.min(wanted(label), label.flipped ? gap : width - x));
    lastInRow[label.row] = label;
  }
  return labels;
}
