// Reads a checkout's `schemas/`, as a map from file name to schema.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The schemas in the work tree. */
export function schemasIn(checkout) {
  const schemas = new Map();
  for (const name of readdirSync(join(checkout, "schemas"))) {
    schemas.set(name, JSON.parse(readFileSync(join(checkout, "schemas", name), "utf8")));
  }
  return schemas;
}

/** The schemas as they were at `commit`. */
export function schemasAt(checkout, commit) {
  const options = { cwd: checkout, encoding: "utf8" };
  const listing = spawnSync("git", ["ls-tree", "--name-only", `${commit}:schemas`], options);
  if (listing.error) throw listing.error;
  if (listing.status !== 0) {
    throw new Error(
      `Git cannot read schemas/ at commit ${commit} (${listing.stderr.trim()}). ` +
        "In a shallow clone, run `git fetch --unshallow`.",
    );
  }
  const schemas = new Map();
  for (const name of listing.stdout.trim().split("\n")) {
    const text = execFileSync("git", ["cat-file", "blob", `${commit}:schemas/${name}`], options);
    schemas.set(name, JSON.parse(text));
  }
  return schemas;
}
