// What the timeline draws. Times are milliseconds since the epoch.
import { DAY, dayAndTime, utcDay } from "$lib/format";

export interface Span {
  start: number;
  end: number;
}

export interface Part {
  label: string;
  colour: string;
  value: number;
}

export interface Bar extends Span {
  parts: Part[];
  total: number;
  stalls: number;
}

export interface Band extends Span {
  label: string;
  colour: string;
  seq?: number | null;
}

export interface Marker {
  at: number;
  label: string;
  seq?: number | null;
}

/** Where a time falls across the chart, in percent. */
export type Place = (time: number) => number;

export function isHourly({ start, end }: Span) {
  return end - start < DAY;
}

export function barLabel(bar: Span) {
  if (isHourly(bar)) return dayAndTime(bar.start);
  const first = utcDay(bar.start);
  return bar.end - bar.start > DAY ? `${first} to ${utcDay(bar.end - 1)}` : first;
}

export function halved({ start, end }: Span) {
  return { start: Math.round((start + end) / 2), end };
}

/** A span as a request takes it. */
export function between(span?: Span) {
  return (
    span && { since: new Date(span.start).toISOString(), until: new Date(span.end).toISOString() }
  );
}
