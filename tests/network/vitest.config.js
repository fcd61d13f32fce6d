// `npm run test:network`: the tests that need namespaces or Litestream, which `npm test` leaves out.
import usual from "../../vitest.config.js";

export default { test: { ...usual.test, include: ["tests/network/*.test.ts"], exclude: [] } };
