// `npm run build`: sets the machine up and builds both programs into target/debug.
import { buildAll } from "./lib/build.js";
import { ensureSystem, toBuild } from "./lib/system.js";

ensureSystem(toBuild);
buildAll();
