// When the operator left. They are here for as long as they touch the window now and then.
import { MINUTE, timestamp } from "$lib/format";
import { moment } from "$lib/moment.svelte";
import { Setting } from "$lib/setting.svelte";

/** A shorter pause is not worth a digest. */
const AWAY = 30 * MINUTE;

/** Times are kept as milliseconds since the epoch. */
const lastHere = new Setting<string>("last-here", "");
/** The start of the earliest absence whose digest has been neither read nor dismissed. */
const unread = new Setting<string>("unread-since", "");

/** The sample team shows what an absence is like, without touching the record of the real one. */
let madeUp = $state<string>();

export function pretendAbsence(milliseconds: number) {
  madeUp = timestamp(Date.now() - milliseconds);
}

function isAway(now: number) {
  return lastHere.value !== "" && now - Number(lastHere.value) >= AWAY;
}

/** When the absence began that goes on, or that the operator has yet to catch up on. */
export function leftAt() {
  if (madeUp) return madeUp;
  const left = unread.value || (isAway(moment.now) && lastHere.value);
  return left ? timestamp(Number(left)) : undefined;
}

export function noteHere() {
  const now = Date.now();
  if (isAway(now)) unread.value ||= lastHere.value;
  // Each move of the pointer comes here, and few of them are worth a write.
  const isRecent = Math.abs(now - Number(lastHere.value)) < MINUTE;
  if (!isRecent) lastHere.value = String(now);
}

/** Nothing came of an absence. If that is over, what happens from now on is not part of it. */
export function forgetIfBack() {
  if (unread.value && !isAway(Date.now())) unread.value = "";
}

export function catchUp() {
  noteHere();
  if (madeUp) madeUp = undefined;
  else unread.value = "";
}
