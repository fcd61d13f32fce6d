// Numbers, times and text as people read them. The UI's language is English; times are local.
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const formatter = (options: Intl.DateTimeFormatOptions) => {
  const format = new Intl.DateTimeFormat("en", { hourCycle: "h23", ...options });
  return (at: string | number) => format.format(new Date(at));
};

const monthDay = formatter({ month: "short", day: "numeric" });
const fullDay = formatter({ dateStyle: "medium" });
const utcMonthDay = formatter({ month: "short", day: "numeric", timeZone: "UTC" });
const utcFullDay = formatter({ dateStyle: "medium", timeZone: "UTC" });
const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export const clockTime = formatter({ timeStyle: "short" });
export const exactTime = formatter({ dateStyle: "medium", timeStyle: "long" });

/** "Feb 3", with the year unless it is this one. */
export function day(at: string | number) {
  return new Date(at).getFullYear() === new Date().getFullYear() ? monthDay(at) : fullDay(at);
}

/** Like `day`, for the days and weeks that figures are cut into. */
export function utcDay(at: number) {
  const isThisYear = new Date(at).getUTCFullYear() === new Date().getUTCFullYear();
  return isThisYear ? utcMonthDay(at) : utcFullDay(at);
}

/** A time as requests take it. */
export function timestamp(milliseconds: number) {
  return new Date(milliseconds).toISOString();
}

export function dayAndTime(at: string | number) {
  return `${day(at)}, ${clockTime(at)}`;
}

/** "40 s", "8 min", "2 h" or "3 d". */
export function duration(milliseconds: number) {
  if (milliseconds < MINUTE) return `${Math.max(0, Math.floor(milliseconds / 1000))} s`;
  if (milliseconds < HOUR) return `${Math.floor(milliseconds / MINUTE)} min`;
  if (milliseconds < 2 * DAY) return `${Math.floor(milliseconds / HOUR)} h`;
  return `${Math.floor(milliseconds / DAY)} d`;
}

/** A duration that is only brought up to date each minute. */
export function age(milliseconds: number) {
  return milliseconds < MINUTE ? "<1 min" : duration(milliseconds);
}

/** "5 min ago" or "in 2 h", and the date once that says more. */
export function relative(at: string, now: number) {
  const elapsed = now - Date.parse(at);
  if (Math.abs(elapsed) > 14 * DAY) return day(at);
  if (elapsed < -1000) return `in ${duration(-elapsed)}`;
  return elapsed < MINUTE ? "just now" : `${duration(elapsed)} ago`;
}

export function number(value: number) {
  return numbers.format(value);
}

/** "1 deed" or "1,072 deeds". */
export function count(value: number, one: string, many = `${one}s`) {
  return `${number(value)} ${value === 1 ? one : many}`;
}

/** "lane-state" becomes "Lane state". */
export function sentence(word: string) {
  const text = word.replace(/[-_.]/g, " ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Shows control characters and bidirectional overrides as a mark, so they cannot disguise text. */
export function harmless(text: string) {
  return text.replace(/[^\P{Cc}\t\n\r]|[\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD");
}

/** "mayor, with Ada Byron", for a peer whose name another bears too. */
export function fullName(peer: { name: string; with?: string | null }) {
  return peer.with ? `${peer.name}, with ${peer.with}` : peer.name;
}

const NAME_LETTERS = 32;

/** A name short enough to share its line. CSS cannot do this inside `.clamp`, where WebKit draws no ellipsis. */
export function shortName(name: string, most = NAME_LETTERS) {
  const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : name;
}
