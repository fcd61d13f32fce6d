// `npm run generate`: writes schemas/ and the UI's types from the Rust types.
// `--check` writes nothing and fails if they differ. `--no-build` uses the CLI as last built.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { binary, ensureNodeModules } from "./lib/build.js";
import { fail, output, root, run } from "./lib/run.js";

const FOLDERS = ["schemas", "ui/src/generated"];

const flag = { type: "boolean" };
const { values: flags } = parseArgs({ options: { check: flag, "no-build": flag } });

ensureNodeModules();
if (!flags["no-build"]) run("cargo", ["build", "--workspace", "--bin", "wakeline"]);

const scratch = fs.mkdtempSync(join(tmpdir(), "wakeline-generate-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));
output(binary("wakeline"), ["schemas", join(scratch, "schemas")]);
write(join(scratch, "ui/src/generated/operations.ts"), await operationTypes());

const wanted = readGenerated(scratch);
const present = readGenerated(root);
const drifted = [...new Set([...wanted.keys(), ...present.keys()])].filter(
  (path) => wanted.get(path) !== present.get(path),
);

if (flags.check && drifted.length > 0) {
  fail(`these do not match the Rust types; run \`npm run generate\`:\n  ${drifted.join("\n  ")}`);
}
for (const path of drifted) {
  if (wanted.has(path)) write(join(root, path), wanted.get(path));
  else fs.rmSync(join(root, path));
}

async function operationTypes() {
  // Imported late, because a fresh checkout has no packages until `ensureNodeModules` has run.
  const { compile } = await import("json-schema-to-typescript");
  const bundle = JSON.parse(output(binary("wakeline"), ["schemas", "--bundle"]), forTypeScript);
  return compile(bundle, "Operations", {
    additionalProperties: false,
    bannerComment: "// Generated from the Rust types by `npm run generate`. Do not edit.",
    ignoreMinAndMaxItems: true,
    style: { printWidth: 100 },
  });
}

/**
 * A `$ref` with a description or default beside it would become a numbered copy of its type, and
 * a schema that allows any JSON would become an object.
 */
function forTypeScript(_key, value) {
  if (typeof value?.description === "string" && Object.keys(value).length === 1) {
    return { ...value, tsType: "unknown" };
  }
  return value?.$ref && !value.properties ? { $ref: value.$ref } : value;
}

function readGenerated(base) {
  const paths = FOLDERS.filter((folder) => fs.existsSync(join(base, folder)))
    .flatMap((folder) =>
      fs.readdirSync(join(base, folder), { recursive: true }).map((name) => join(folder, name)),
    )
    .filter((path) => fs.statSync(join(base, path)).isFile());
  return new Map(paths.map((path) => [path, fs.readFileSync(join(base, path), "utf8")]));
}

function write(path, text) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}
