import { setTimeout as sleep } from "node:timers/promises";

const DEADLINE_MS = 60_000;

/** Polls until `probe` gives a truthy value, and returns it. A throw counts as "not yet". */
export async function until<T>(what: string, probe: () => T | Promise<T>) {
  const deadline = Date.now() + DEADLINE_MS;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(50);
  }
  throw new Error(`Gave up waiting for ${what}`, { cause });
}
