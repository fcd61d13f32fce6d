// Keeps a list still while the pointer is on its way to something, so that a click lands where it was aimed.
import { untrack } from "svelte";
import { on } from "svelte/events";

/** The pointer counts as being on its way for this long after it last moved. */
const RESTS_AFTER_MS = 500;
/** However busy the pointer is, news waits no longer than this. */
const LONGEST_HOLD_MS = 2500;

/** `latest()`, a little late while the pointer moves. Call it while a component initialises. */
export function steady<T>(latest: () => T | undefined) {
  let shown = $state.raw<T>();
  let movedAt = -Infinity;
  let heldSince: number | undefined;

  $effect(() => on(window, "pointermove", () => (movedAt = performance.now())));
  // What a click changes is expected.
  $effect(() => on(window, "pointerup", () => (movedAt = -Infinity)));

  $effect(() => {
    const value = latest();
    let timer: ReturnType<typeof setTimeout>;
    function show() {
      const now = performance.now();
      heldSince ??= now;
      const wait = Math.min(movedAt + RESTS_AFTER_MS, heldSince + LONGEST_HOLD_MS) - now;
      if (wait > 0 && shown !== undefined) {
        timer = setTimeout(show, wait);
        return;
      }
      heldSince = undefined;
      shown = value;
    }
    untrack(show);
    return () => clearTimeout(timer);
  });

  return {
    get value() {
      return shown;
    },
  };
}
