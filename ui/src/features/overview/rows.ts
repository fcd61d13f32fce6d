// The Overview's rows: their places, and the strip that shows when an agent was working.
import type { Data } from "$lib/api";
import { MINUTE } from "$lib/format";

export type Row = Data<"overview">["rows"][number];
export type Stretch = NonNullable<Row["run"]>["worked"][number];

/** `ids` in the order of `earlier`, and newcomers last, so that no row moves while it is watched. */
export function keepPlaces(earlier: string[], ids: string[]) {
  return [...new Set([...earlier.filter((id) => ids.includes(id)), ...ids])];
}

export const SLOTS = 24;
const SLOT = 15 * MINUTE;

/** For each quarter of an hour up to `now`, oldest first, the share of it that was spent working. */
export function shares(worked: Stretch[], now: number) {
  return Array.from({ length: SLOTS }, (_, index) => {
    const start = now - (SLOTS - index) * SLOT;
    let spent = 0;
    for (const { from, until } of worked) {
      const overlap = Math.min(Date.parse(until), start + SLOT) - Math.max(Date.parse(from), start);
      spent += Math.max(0, overlap);
    }
    return spent / SLOT;
  });
}
