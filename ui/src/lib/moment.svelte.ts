import { createSubscriber } from "svelte/reactivity";
import { may } from "./api";
import { MINUTE } from "./format";

function every(milliseconds: number) {
  return createSubscriber((tick) => {
    const timer = setInterval(tick, milliseconds);
    return () => clearInterval(timer);
  });
}

const everySecond = every(1000);
const everyMinute = every(MINUTE);

/** The moment that the cockpit shows: the present, or one that the time scrubber chose. */
class Moment {
  /** RFC 3339, or undefined while live. Reads that take `asOf` pass it on. */
  asOf = $state<string>();

  get live() {
    return this.asOf === undefined;
  }

  /** Whether to offer writes: not in the past, and not to a viewer's key. */
  get takesWrites() {
    return this.live && may("acknowledge");
  }

  /** Milliseconds since the epoch, for "5 min ago". It decides no state: receipts do. */
  get now() {
    if (this.asOf) return Date.parse(this.asOf);
    everyMinute();
    return Date.now();
  }

  /** Milliseconds until `at`. A tick repaints the page, so only the last two minutes count seconds. */
  until(at: string) {
    const left = Date.parse(at) - this.now;
    if (this.live && left > 0 && left < 2 * MINUTE) everySecond();
    return left;
  }
}

export const moment = new Moment();
