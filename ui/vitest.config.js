import { mergeConfig } from "vitest/config";
import vite from "./vite.config.js";

export default mergeConfig(vite, {
  test: {
    include: ["src/**/*.test.ts"],
    // Far from UTC, so that a test can tell local days from UTC days.
    env: { TZ: "America/Los_Angeles" },
  },
});
