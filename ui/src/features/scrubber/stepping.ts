// Moves the moment that is shown from one line of the feed to the next.
import { asFailure, call } from "$lib/api";
import { timestamp } from "$lib/format";
import { moment } from "$lib/moment.svelte";
import { toast } from "$lib/toasts.svelte";

export type Way = "back" | "forward";

let steps = Promise.resolve();

/** Steps take turns, so that each press of a key that is held down starts from the last one's end. */
export function step(way: Way) {
  steps = steps.then(way === "back" ? back : forward).catch((thrown) => toast(asFailure(thrown)));
}

function shifted(milliseconds: number) {
  return moment.asOf && timestamp(Date.parse(moment.asOf) + milliseconds);
}

async function back() {
  const { lines } = (await call("feed", { asOf: shifted(-1), limit: 1 })).data;
  if (lines[0]) moment.asOf = lines[0].at;
  else toast("Nothing happened before this.");
}

async function forward() {
  if (moment.live) return;
  const { lines } = (await call("feed", { since: shifted(1), oldestFirst: true, limit: 1 })).data;
  moment.asOf = lines[0]?.at;
}
