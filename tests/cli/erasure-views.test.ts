// A rebuild never sees an erased body. So a read model that differs from its rebuild has kept
// something of one, and its concept lacks a `forget`.
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { absent, readModels, traces } from "../support/erasure.ts";
import { expect, type Home, test } from "../support/index.ts";

const HOMES = join(import.meta.dirname, "../fixtures/homes");
/** The newest stored home, which holds every kind of event. */
const STORED = join(HOMES, readdirSync(HOMES).sort().at(-1)!, "home");

async function expectSameAsRebuilt(home: Home) {
  // The next call journals the config again if its record was erased.
  await home.ok(["status"]);
  const purged = readModels(home);
  await home.ok(["rebuild"]);
  expect(purged).toEqual(readModels(home));
}

test("no read model keeps anything of an erased peer or body", async ({ home }) => {
  cpSync(STORED, home.path, { recursive: true });
  const words = ["heron", "stork", "soak test", "private doubt", "the shed", "parse dates"];
  expect(absent(home, words)).toEqual([]);
  await home.ok(["peer", "erase", "heron", "--yes"]);
  expect(traces(home, words)).toEqual([]);
  await expectSameAsRebuilt(home);
  const { peers } = await home.ok(["roster", "--all"]);

  const seqs = home.sql("SELECT seq FROM events WHERE body != '{}'").map(({ seq }) => String(seq));
  await home.ok(["event", "erase", ...seqs, "--yes"]);
  await expectSameAsRebuilt(home);

  expect((await home.ok(["log", "--limit", "100000"])).more).toBe(false);
  for (const command of [
    ["roster", "--all"],
    ["attention"],
    ["claim", "list"],
    ["review", "list"],
    ["credit", "list"],
    ["pack", "list"],
    ["profile", "show"],
  ])
    await home.ok(command);
  for (const { id } of peers) {
    for (const command of [
      ["self"],
      ["drift"],
      ["era", "list"],
      ["name", "history"],
      ["wake", "list"],
    ]) {
      await home.ok([...command, id]);
    }
  }
});
