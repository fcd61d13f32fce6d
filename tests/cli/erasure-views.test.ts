// A rebuild never sees an erased body. So a read model that differs from its rebuild has kept
// something of one, and its concept lacks a `forget`.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readModels } from "../support/erasure.ts";
import { expect, type Home, test } from "../support/index.ts";

/** The sample team, and one use of whatever it leaves out. */
async function busyTeam(home: Home) {
  const sample = (await home.ok(["sample"])).home;
  await home.ok(["restore", join(sample, "trail.sqlite")]);
  rmSync(sample, { recursive: true });
}

async function expectSameAsRebuilt(home: Home) {
  const purged = readModels(home);
  await home.ok(["rebuild"]);
  expect(purged).toEqual(readModels(home));
}

test("no read model keeps anything of an erased peer or body", async ({ home }) => {
  await busyTeam(home);
  const { peers } = await home.ok(["roster", "--all"]);
  await home.ok(["peer", "erase", peers[0].id, "--yes"]);
  await expectSameAsRebuilt(home);

  const seqs = home.sql("SELECT seq FROM events WHERE body != '{}'").map(({ seq }) => String(seq));
  await home.ok(["event", "erase", ...seqs, "--yes"]);
  await expectSameAsRebuilt(home);

  expect((await home.ok(["log", "--limit", "100000"])).more).toBe(false);
  for (const command of [["roster", "--all"], ["attention"], ["claim", "list"]])
    await home.ok(command);
  for (const { id } of peers.slice(1)) {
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
