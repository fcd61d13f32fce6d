import { createSubscriber } from "svelte/reactivity";

const everySecond = createSubscriber((tick) => {
  const timer = setInterval(tick, 1000);
  return () => clearInterval(timer);
});

/** The moment that the cockpit shows: the present, or one that the time scrubber chose. */
class Moment {
  /** RFC 3339, or undefined while live. Reads that take `asOf` pass it on. */
  asOf = $state<string>();

  get live() {
    return this.asOf === undefined;
  }

  /** Milliseconds since the epoch, for "5 min ago". It decides no state: receipts do. */
  get now() {
    if (this.asOf) return Date.parse(this.asOf);
    everySecond();
    return Date.now();
  }
}

export const moment = new Moment();
