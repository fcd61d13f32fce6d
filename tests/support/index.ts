import { afterAll, test as base } from "vitest";
import { Home } from "./home.ts";

export { expect } from "vitest";
export { Agent, HARNESSES } from "./agent.ts";
export { CLI, Home } from "./home.ts";
export { lockTrail } from "./lock.ts";
export { Mcp } from "./mcp.ts";
export { Repository } from "./repository.ts";
export { until } from "./until.ts";
export { Keys, Window } from "./window.ts";

/** vitest's `test` with a fresh `home`, which is removed afterwards with all that it started. */
export const test = base.extend<{ home: Home }>({
  // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  home: async ({}, use) => {
    const home = new Home();
    await use(home);
    await home.dispose();
  },
});

/** One home for all the tests of a file or a `describe`. */
export function sharedHome() {
  const home = new Home();
  afterAll(() => home.dispose());
  return home;
}
