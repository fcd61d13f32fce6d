// `npm run faults`: the long runs of the fault tests, of which `npm test` has short, seeded ones.
import { buildAll } from "./lib/build.js";
import { packageScript, run } from "./lib/run.js";
import { ensureSystem, toTest } from "./lib/system.js";

process.env.WAKELINE_TEST_KILLS ??= "1000";
process.env.WAKELINE_TEST_HISTORIES ??= "60";
process.env.PROPTEST_CASES ??= "300";

process.env.WAKELINE_PROFILE ??= "release";

ensureSystem(toTest);
buildAll(process.env.WAKELINE_PROFILE);
// These stay a debug build, which also asserts the core's own rules.
run("cargo", ["test", "--workspace"]);
packageScript("vitest/vitest.mjs", ["run", "tests/faults"]);
