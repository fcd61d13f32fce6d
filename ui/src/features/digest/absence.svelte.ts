// When the operator left. They are here for as long as they touch the window now and then.
import { MINUTE } from "$lib/format";
import { moment } from "$lib/moment.svelte";
import { Setting } from "$lib/setting.svelte";

/** A shorter pause is not worth a digest. */
const AWAY = 30 * MINUTE;

const lastHere = new Setting<string>("last-here", "");
/** The start of the latest absence, until its digest is read or dismissed. */
const unread = new Setting<string>("unread-since", "");

function isAway(now: number) {
  return now - Date.parse(lastHere.value) >= AWAY;
}

/** When the absence began that goes on, or that the operator has yet to catch up on. */
export function leftAt() {
  return isAway(moment.now) ? lastHere.value : unread.value || undefined;
}

export function noteHere() {
  const now = Date.now();
  if (isAway(now)) unread.value = lastHere.value;
  // Each move of the pointer comes here, and few of them are worth a write.
  const isRecent = Math.abs(now - Date.parse(lastHere.value)) < MINUTE;
  if (!isRecent) lastHere.value = new Date(now).toISOString();
}

export function catchUp() {
  noteHere();
  unread.value = "";
}
