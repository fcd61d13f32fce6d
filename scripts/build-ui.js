// `npm run build:ui`: writes ui/dist, which the desktop crate embeds.
import { buildUi } from "./lib/build.js";

buildUi();
