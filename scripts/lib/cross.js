// A Rust toolchain for other systems. It comes from conda-forge, and leaves the machine's own alone.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { target } from "./build.js";
import { condaInstall } from "./conda.js";
import { run } from "./run.js";

/** The oldest for which conda-forge has the standard library of Apple silicon. */
const VERSION = "1.96.0";

const crossFolder = join(target, "cross");
const toolchain = join(crossFolder, `rust-${VERSION}`);

export const SYSTEMS = { Windows: "x86_64-pc-windows-msvc", macOS: "aarch64-apple-darwin" };
/** The one that Linux can link for, and where its programs are built. */
export const MINGW = "x86_64-pc-windows-gnu";
export const windowsPrograms = join(crossFolder, "wine", MINGW, "debug");

export function installCrossRust() {
  if (existsSync(join(toolchain, "bin/cargo"))) return;
  const libraries = Object.values(SYSTEMS).map((triple) => `rust-std-${triple}`);
  const packages = ["rust", "rust-src", ...libraries].map((name) => `${name}=${VERSION}`);
  condaInstall(toolchain, packages);
}

/** Runs that toolchain's cargo. It builds in a folder of its own, so the everyday build stays fresh. */
export function crossCargo(folder, args, variables) {
  const buildFolder = join(crossFolder, folder);
  const env = {
    ...process.env,
    PATH: [join(toolchain, "bin"), process.env.PATH].join(delimiter),
    CARGO_TARGET_DIR: buildFolder,
    CARGO_BUILD_BUILD_DIR: buildFolder,
    CARGO_INCREMENTAL: "0",
    ...variables,
  };
  run(join(toolchain, "bin/cargo"), args, { env });
}
