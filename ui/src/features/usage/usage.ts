// Tokens and dollars as the Usage screen shows them.
import type { Data } from "$lib/api";
import { DAY } from "$lib/format";

export type Usage = Data<"usage">;
export type Figures = Usage["total"];
export type Row = Usage["rows"][number];

/** The chart shows no more days than this, so that each keeps a bar that can be seen. */
export const CHARTED_DAYS = 180;

const dollarFormat = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const briefFormat = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function tokens({ input, cacheRead, cacheWrite, output }: Figures) {
  return input + cacheRead + cacheWrite + output;
}

/** "950" or "12.3K". */
export function brief(count: number) {
  return briefFormat.format(count);
}

export function dollars(amount: number) {
  return amount > 0 && amount < 0.005 ? "<$0.01" : dollarFormat.format(amount);
}

/** What has no price is never shown as free. */
export function cost(figures: Figures) {
  if (figures.cost === null || figures.cost === undefined) return "Unpriced";
  return figures.unpricedTokens > 0 ? `${dollars(figures.cost)} + unpriced` : dollars(figures.cost);
}

export function startOfUtcDay(at: number) {
  return Math.floor(at / DAY) * DAY;
}

export interface ChartedDay {
  start: number;
  figures?: Figures;
}

/** Every day from `since`, or else from the first that has a row, to today. */
export function everyDay(rows: Row[], since: number | undefined, now: number) {
  const byStart = new Map(rows.map((row) => [Date.parse(row.key ?? ""), row]));
  const today = startOfUtcDay(now);
  const first = Math.max(since ?? Math.min(...byStart.keys()), today - (CHARTED_DAYS - 1) * DAY);
  const days: ChartedDay[] = [];
  for (let start = first; start <= today; start += DAY) {
    days.push({ start, figures: byStart.get(start) });
  }
  return days;
}
