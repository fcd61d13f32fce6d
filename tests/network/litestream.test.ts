// The recipe for recovery in docs/server.md, with the real Litestream.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { target } from "../../scripts/lib/build.js";
import { traces } from "../support/erasure.ts";
import { expect, type Home, test } from "../support/index.ts";
import { Server } from "../support/server.ts";

const LITESTREAM = join(target, "litestream/bin/litestream");

function replica(home: Home, name = "replica") {
  const url = `file://${join(home.root, name)}`;
  const file = join(home.root, "recovered.sqlite");
  const process = home.start(LITESTREAM, ["replicate", join(home.path, "trail.sqlite"), url], {
    stdio: "ignore",
  });
  const recover = () => {
    rmSync(file, { force: true });
    execFileSync(LITESTREAM, ["restore", "-o", file, url], { env: home.env, stdio: "pipe" });
    return file;
  };
  const read = (sql: string) => execFileSync("sqlite3", [recover(), sql], { encoding: "utf8" });
  const catchUp = async () => {
    const { seq } = (await home.receipt(["status"])).head;
    await expect.poll(() => Number(read("SELECT max(seq) FROM events"))).toBe(seq);
  };
  return { recover, read, catchUp, stop: () => home.stop(process) };
}

test("a destroyed home comes back from its replica, and no fence is given twice", async ({
  home,
}) => {
  const server = await Server.start(home);
  const key = await server.key("build-1", "agent");
  const copy = replica(home);
  await server.ok(key, "peer.add", { handle: "heron" });
  const { token } = await server.ok(key, "wake", { peer: "heron" });
  await server.ok(key, "record", { text: "Built it" }, token);
  await server.ok(key, "sleep", {}, token);
  const kept = (await home.ok(["verify"])).witness;
  await copy.catchUp();
  await copy.stop();

  // The replica never hears of these.
  let lost;
  for (let wake = 0; wake < 3; wake++) {
    lost = await server.ok(key, "wake", { peer: "heron" });
    await server.ok(key, "sleep", {}, lost.token);
  }
  const lostHead = (await home.ok(["verify"])).witness;
  await server.kill();
  rmSync(home.path, { recursive: true });

  await home.ok(["restore", copy.recover()]);
  await home.ok(["verify", "--against", kept]);
  expect((await home.refused(["verify", "--against", lostHead])).code).toBe("chain_broken");
  await server.restart();
  expect((await server.ok(key, "search", { query: "built" })).hits).toHaveLength(1);
  expect((await server.ok(key, "wake", { peer: "heron" })).fence).toBeGreaterThan(lost.fence);
  expect((await server.call(key, "record", { text: "Stale" }, lost.token)).error.code).toBe(
    "denied",
  );
});

test("an erased text stays in a replica until that is begun anew", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const old = replica(home);
  const { token } = await home.ok(["wake", "heron"]);
  const { seq } = await home.ok(["record", "The word is xylophone"], { token });
  await old.catchUp();
  await old.stop();

  expect((await home.ok(["event", "erase", String(seq), "--yes"])).complete).toBe(true);
  const holders = "SELECT count(*) FROM events WHERE body LIKE '%xylophone%'";
  expect(Number(old.read(holders))).toBe(1);

  rmSync(join(home.path, ".trail.sqlite-litestream"), { recursive: true });
  expect(traces(home, ["xylophone"])).toEqual([]);
  const fresh = replica(home, "new replica");
  await fresh.catchUp();
  expect(Number(fresh.read(holders))).toBe(0);
});
