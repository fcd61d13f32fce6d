// `npm run test:wine`: from Linux, builds the CLI for Windows with MinGW, and tests it under Wine.
// `-- --build-only` stops before the tests.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ensureNodeModules } from "./lib/build.js";
import { crossCargo, installCrossRust, MINGW, windowsPrograms } from "./lib/cross.js";
import { fail, packageScript, run } from "./lib/run.js";
import { ensureSystem, toTestUnderWine } from "./lib/system.js";

const GCC = "x86_64-w64-mingw32-gcc";

function build() {
  installCrossRust();
  // Rust links these two into every program, and they are empty on x86-64.
  const objects = join(windowsPrograms, "start");
  mkdirSync(objects, { recursive: true });
  for (const name of ["rsbegin.o", "rsend.o"]) {
    run(GCC, ["-c", "-x", "c", "/dev/null", "-o", join(objects, name)]);
  }
  // conda-forge has no standard library for MinGW, so it is built from its source.
  crossCargo(
    "wine",
    ["build", "--quiet", "--locked", "-Zbuild-std", "--target", MINGW, "-p", "wakeline"],
    {
      RUSTC_BOOTSTRAP: "1",
      CARGO_ENCODED_RUSTFLAGS: `-Lnative=${objects}`,
    },
  );
  const library = join(windowsPrograms, "bcryptprimitives.dll");
  run(GCC, ["-shared", "tests/wine/random.c", "-ladvapi32", "-o", library]);
  run(GCC, ["tests/wine/agent.c", "-o", join(windowsPrograms, "agent.exe")]);
}

const { values } = parseArgs({ options: { "build-only": { type: "boolean" } } });
if (process.platform !== "linux") fail("these tests need Linux.");

ensureSystem(toTestUnderWine);
ensureNodeModules();
build();
if (!values["build-only"]) {
  packageScript("vitest/vitest.mjs", ["run", "--config", "tests/wine/vitest.config.js"]);
}
