// What the machine must have. This runs before `npm ci`, so it uses no npm package.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fail, run, say } from "./run.js";

const succeeds = (program, args) => spawnSync(program, args, { stdio: "ignore" }).status === 0;
const onPath = (name) =>
  process.env.PATH.split(delimiter).some((dir) => existsSync(join(dir, name)));

const program = (name) => () => onPath(name);
const library = (name) => () => succeeds("pkg-config", ["--exists", name]);

/** Debian package names, each with a test that works on any distribution. */
export const toBuild = {
  "build-essential": program("cc"),
  git: program("git"),
  "pkg-config": program("pkg-config"),
  "libdbus-1-dev": library("dbus-1"),
  "libwebkit2gtk-4.1-dev": library("webkit2gtk-4.1"),
};

/** Tauri's bundler asks pkg-config for the tray's library, which the app itself loads only if it is there. */
export const toPackage = {
  ...toBuild,
  "libayatana-appindicator3-dev": library("ayatana-appindicator3-0.1"),
};

export const toTest = {
  ...toBuild,
  bubblewrap: program("bwrap"),
  chromium: program("chromium"),
  "dbus-x11": program("dbus-run-session"),
  faketime: program("faketime"),
  openssl: program("openssl"),
  sqlite3: program("sqlite3"),
  tmux: program("tmux"),
  "webkit2gtk-driver": program("WebKitWebDriver"),
  xdotool: program("xdotool"),
  xvfb: program("Xvfb"),
};

/** The box that the real agents run in sees no programs but those in /usr/bin. */
const boxed = (name) => () => existsSync(join("/usr/bin", name));

export const toTestAgents = {
  ...toTest,
  git: boxed("git"),
  procps: boxed("pgrep"),
  tmux: boxed("tmux"),
};

export const toTestNetwork = { ...toTest, iproute2: program("ip") };

export const toTestUnderWine = {
  "gcc-mingw-w64-x86-64": program("x86_64-w64-mingw32-gcc"),
  wine: program("wine"),
};

/** macOS and Windows ship their web view. What they lack is for their user to install. */
const ELSEWHERE = {
  darwin: [
    {
      advice: "Xcode's command line tools, which include Git: run `xcode-select --install`",
      isThere: (ask) => ask("xcode-select", ["--print-path"]),
    },
  ],
  win32: [
    {
      advice: "Git for Windows: run `winget install Git.Git`",
      isThere: (ask) => ask("git", ["--version"]),
    },
    {
      advice: "Visual Studio's Build Tools, with the workload “Desktop development with C++”",
      isThere: hasVisualCpp,
    },
  ],
};

/** Every edition of Visual Studio installs `vswhere` here, which prints nothing if none fits. */
function hasVisualCpp(ask) {
  const installer = `${process.env["ProgramFiles(x86)"]}\\Microsoft Visual Studio\\Installer`;
  const compiler = ["-requires", "Microsoft.VisualStudio.Component.VC.Tools.*", "-requiresAny"];
  return ask(`${installer}\\vswhere.exe`, ["-nologo", "-products", "*", ...compiler]);
}

function answers(program, args) {
  const { status, stdout } = spawnSync(program, args, { encoding: "utf8" });
  return status === 0 && stdout.trim() !== "";
}

/** What to install on a system other than Linux. `ask` tells whether a program runs and answers. */
export function lacking(platform, ask = answers) {
  const needs = ELSEWHERE[platform] ?? [];
  return needs.filter((need) => !need.isThere(ask)).map((need) => need.advice);
}

export function ensureSystem(packages) {
  if (!succeeds("cargo", ["--version"])) {
    fail("cargo was not found. Install Rust from https://rustup.rs, then run this again.");
  }
  if (process.platform !== "linux") {
    const advice = lacking(process.platform);
    if (advice.length > 0) fail(["install these, then run this again:", ...advice].join("\n- "));
    return;
  }
  const missing = Object.keys(packages).filter((name) => !packages[name]());
  if (missing.length > 0) install(missing);
}

function install(names) {
  const list = names.join(" ");
  if (!onPath("apt-get")) {
    fail(`this system has no apt. Install its equivalents of these Debian packages: ${list}`);
  }
  const isRoot = process.getuid() === 0;
  if (!isRoot && !onPath("sudo")) {
    fail(`sudo was not found. As root, run: apt-get install ${list}`);
  }
  say(`installing system packages${isRoot ? "" : " with sudo"}: ${list}`);
  const [first, ...apt] = [...(isRoot ? [] : ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive"];
  // One unreachable source fails the update, though the others may have every package.
  spawnSync(first, [...apt, "apt-get", "update"], { stdio: "inherit" });
  run(first, [...apt, "apt-get", "install", "--yes", "--no-install-recommends", ...names]);
}
