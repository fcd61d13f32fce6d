import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { describe, expect, test } from "vitest";
import {
  cycles,
  foreignTables,
  LAYERS,
  type Sources,
  unexplainedModules,
  unnamedColumns,
  upwardImports,
} from "./layers.ts";

const CRATES = join(import.meta.dirname, "../../src-tauri/crates");
const CORE = join(CRATES, "core/src");

function sourcesIn(folder: string) {
  const sources: Sources = {};
  for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (path.endsWith(".rs"))
      sources[path.replaceAll(sep, "/")] = readFileSync(join(folder, path), "utf8");
  }
  return sources;
}

const core = sourcesIn(CORE);

describe("the core", () => {
  test("is its layers, and the one module that puts them together", () => {
    expect(readdirSync(CORE).sort()).toEqual([...LAYERS, "lib.rs", "product.rs"].sort());
  });

  test("imports nothing from a later layer", () => {
    expect(upwardImports(core)).toEqual([]);
  });

  test("has no cycle between concepts", () => {
    expect(cycles(core)).toEqual([]);
  });

  test("leaves each table to the concept that creates it", () => {
    expect(foreignTables(core)).toEqual([]);
  });

  test("names the columns that it reads and inserts", () => {
    expect(unnamedColumns(core)).toEqual([]);
  });
});

test.for(readdirSync(CRATES))("%s opens each module by saying what it is for", (crate) => {
  expect(unexplainedModules(sourcesIn(join(CRATES, crate, "src")))).toEqual([]);
});

describe("the check", () => {
  test.for([
    ["use crate::views::roster::Card;", "views/roster"],
    ["use crate::{kernel::Id, views::{roster::{self, Card}}};", "views/roster"],
    ["fn f() { crate::runs::agents::identify() }", "runs/agents"],
    ["use super::super::super::record::deeds as work;", "record/deeds"],
    ["use crate::PRODUCT;", "PRODUCT"],
  ])("finds the upward import in %s", ([code, target]) => {
    expect(upwardImports({ "team/peers/card.rs": code })).toEqual([
      `team/peers/card.rs imports ${target}`,
    ]);
  });

  test("is not misled by comments and strings", () => {
    const code = `// use crate::views::roster;\nconst A: char = '"'; const B: &str = "crate::views::drift";`;
    expect(upwardImports({ "kernel/app.rs": code })).toEqual([]);
  });

  test("finds a cycle within a layer", () => {
    const found = cycles({
      "team/a/mod.rs": "use crate::team::b;",
      "team/b/mod.rs": "use super::c::Thing;",
      "team/c/inner.rs": "use crate::team::{a};",
    });
    expect(found).toEqual(["team/a → team/b → team/c → team/a"]);
  });

  test("finds SQL that names another's table", () => {
    const found = foreignTables({
      "team/a/mod.rs": `"CREATE TABLE view.peers (id); CREATE TABLE IF NOT EXISTS leases (id);"`,
      "team/b/mod.rs": `"SELECT 1 FROM view.peers JOIN leases JOIN\n events"`,
    });
    expect(found).toEqual([
      "team/b/mod.rs names view.peers, which belongs to team/a",
      "team/b/mod.rs names leases, which belongs to team/a",
      "team/b/mod.rs names events, which belongs to kernel",
    ]);
  });

  test("finds columns that go unnamed", () => {
    const sql = `"SELECT * FROM a"; "INSERT INTO a VALUES (1)"; "INSERT INTO a (b) VALUES (1)"`;
    expect(unnamedColumns({ "team/a/mod.rs": sql })).toHaveLength(2);
  });
});
