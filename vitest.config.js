import { defineConfig } from "vitest/config";

// Deadlines are generous because they only bound a failure: tests poll, and never time anything.
export default defineConfig({
  test: {
    include: ["tests/**/*.test.{js,ts}"],
    exclude: ["tests/real-agents/**", "tests/network/**"],
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
    // One more than the cores of CI, since a test of the window spends much of its time waiting.
    maxWorkers: 3,
    // A test's state is all in its scratch home, so files can share the helpers that a worker has loaded.
    isolate: false,
  },
});
