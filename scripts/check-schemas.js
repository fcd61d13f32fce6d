// `npm run check:schemas`: fails if `schemas/` breaks a program that was written against a release.
// `released.json` lists each release's commit.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fail, root, say } from "./lib/run.js";
import { breakingChanges } from "./lib/schema-changes.js";
import { schemasAt, schemasIn } from "./lib/schema-files.js";

const releases = JSON.parse(readFileSync(join(root, "scripts/released.json"), "utf8"));
const current = schemasIn(root);

for (const [version, commit] of Object.entries(releases)) {
  let breaks;
  try {
    breaks = breakingChanges(schemasAt(root, commit), current);
  } catch (error) {
    fail(`schemas/ cannot be compared with release ${version}: ${error.message}`);
  }
  if (breaks.length > 0) fail(`schemas/ breaks release ${version}:\n  ${breaks.join("\n  ")}`);
  say(`schemas/ keeps everything of release ${version}`);
}
