// From a drift receipt to what the timeline draws.
import type { Data } from "$lib/api";
import { familyColour, SERIES, seriesColour } from "$lib/colours";
import type { Band, Bar, Marker, Span } from "./chart";

type Drift = Data<"drift">;
export type Direction = Drift["directions"][number];

const REST = seriesColour(SERIES);
/** Less than this is a rounding error. */
const TRACE = 1e-6;

/** Names the repository too where the peer works in several, or a direction has a namesake. */
export function directionLabel({ directions }: Drift, { direction, repository }: Direction) {
  const several = directions.some(
    (other) =>
      other.repository !== repository && (other.repository || other.direction === direction),
  );
  return several && repository ? `${repository}: ${direction}` : direction;
}

/** The word for a lane that has work on both sides of the last move. */
export function lastingLane({ r: shift }: Pick<Direction, "r">) {
  if (shift == null) return "steady";
  return shift > 0 ? "grown" : "shrunk";
}

export function directionColour({ windows }: Drift, index: number) {
  return index < (windows[0]?.parts.length ?? 0) ? seriesColour(index) : REST;
}

/** One bar for each window of `span`, the empty ones included. */
export function bars(drift: Drift, span: Span): Bar[] {
  const [first] = drift.windows;
  if (!first) return [];
  const length = Date.parse(first.end) - Date.parse(first.start);
  const byStart = new Map(drift.windows.map((window) => [Date.parse(window.start), window]));
  const labels = drift.directions.slice(0, first.parts.length).map((d) => directionLabel(drift, d));

  return Array.from({ length: Math.round((span.end - span.start) / length) }, (_, index) => {
    const start = span.start + index * length;
    const { v = 0, s = 0, parts = [] } = byStart.get(start) ?? {};
    const rest = parts.reduce((left, part) => left - part, v);
    const all = [
      ...parts.map((value, i) => ({ label: labels[i] ?? "", colour: seriesColour(i), value })),
      { label: "all others", colour: REST, value: rest },
    ];
    return { start, end: start + length, total: v, stalls: s, parts: all.filter(isDrawn) };
  });
}

const isDrawn = ({ value }: { value: number }) => value > TRACE;

/** From the first active window to the last, widened in whole windows to hold `zoom`. */
export function extent({ windows }: Drift, zoom?: Span): Span | undefined {
  const [first, last] = [windows[0], windows.at(-1)];
  if (!first || !last) return undefined;
  const [start, end] = [Date.parse(first.start), Date.parse(last.end)];
  const length = Date.parse(first.end) - start;
  const whole = (gap: number) => Math.max(0, Math.ceil(gap / length)) * length;
  if (!zoom) return { start, end };
  return { start: start - whole(start - zoom.start), end: end + whole(zoom.end - end) };
}

export function bands({ eras }: Drift): Band[] {
  return eras.map(({ engine, family, since, until, seq }) => ({
    start: Date.parse(since),
    end: until ? Date.parse(until) : Number.MAX_SAFE_INTEGER,
    label: engine,
    colour: familyColour(family),
    seq,
  }));
}

export function markers(drift: Drift): Marker[] {
  return drift.markers.map(({ at, label, seq }) => ({ at: Date.parse(at), label, seq }));
}
