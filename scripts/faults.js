// `npm run faults`: the long runs of the fault tests, of which `npm test` has short, seeded ones.
import { buildAll } from "./lib/build.js";
import { packageScript, run } from "./lib/run.js";
import { ensureSystem, toTest } from "./lib/system.js";

process.env.WAKELINE_TEST_KILLS ??= "1000";
process.env.WAKELINE_TEST_HISTORIES ??= "60";
process.env.PROPTEST_CASES ??= "300";

ensureSystem(toTest);
buildAll();
run("cargo", ["test", "--workspace"]);
packageScript("vitest/vitest.mjs", ["run", "tests/faults"]);
