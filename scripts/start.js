// `npm start [-- PATH]`: sets the machine up, builds, and opens the cockpit.
import { binary, buildAll } from "./lib/build.js";
import { run } from "./lib/run.js";
import { ensureSystem, toBuild } from "./lib/system.js";

ensureSystem(toBuild);
buildAll();
// npm moves to the checkout, but the user's paths are relative to where they typed the command.
run(binary("wakeline-desktop"), process.argv.slice(2), { cwd: process.env.INIT_CWD });
