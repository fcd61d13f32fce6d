import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { awake } from "../support/deeds.ts";
import { expect, test } from "../support/index.ts";

const WRITERS = 30;
const KILLS = Number(process.env.WAKELINE_TEST_KILLS ?? 60);

/** Numbers in [0, 1) that depend on the seed alone. */
function seeded(seed: number) {
  return () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
}

test("every acknowledged write survives random kills, once", { timeout: 3_600_000 }, async ({
  home,
}) => {
  const peers = await Promise.all(
    Array.from({ length: WRITERS }, (_, index) => awake(home, `peer-${index}`, "--ttl", "2h")),
  );
  const running = new Set<ReturnType<typeof home.spawn>>();
  const acknowledged = new Map<string, number>();
  let kills = 0;

  /** Retries a killed write under the same key, as a careful caller would. */
  async function write(peer, key: string) {
    const child = home.spawn(["record", key, "--key", key, "--json"], peer);
    running.add(child);
    const [stdout, [, signal]] = await Promise.all([text(child.stdout!), once(child, "exit")]);
    running.delete(child);
    if (signal) kills++;
    if (!stdout.endsWith("\n")) return write(peer, key);
    const { data, error } = JSON.parse(stdout);
    expect(error).toBeUndefined();
    acknowledged.set(key, data.seq);
  }

  const writers = peers.map(async (peer, index) => {
    for (let turn = 0; kills < KILLS; turn++) await write(peer, `${index}-${turn}`);
  });
  const killer = async (random = seeded(2026)) => {
    while (kills < KILLS) {
      await pause(random() * 40);
      [...running][Math.floor(random() * running.size)]?.kill("SIGKILL");
    }
  };
  await Promise.all([killer(), ...writers]);

  const stored = home.sql("SELECT body ->> 'text' AS key, seq FROM events WHERE kind = 'record.added'");
  expect(stored).toHaveLength(acknowledged.size);
  expect(new Map(stored.map(({ key, seq }) => [key, seq]))).toEqual(acknowledged);
  expect(home.sql("PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
  await home.ok(["verify"]);
  const counted = (await home.ok(["roster"])).peers.reduce((sum, card) => sum + card.deeds, 0);
  expect(counted).toBe(acknowledged.size);
});

test("several processes can open a new home at the same moment", async ({ home }) => {
  for (let round = 0; round < 3; round++) {
    const fresh = ["--home", `${home.path}-${round}`];
    const add = (_, index) => home.ok(["peer", "add", `peer-${index}`, ...fresh]);
    await Promise.all(Array.from({ length: 12 }, add));
    expect((await home.ok(["roster", ...fresh])).total).toBe(12);
    expect((await home.ok(["log", "--kind", "home.created", ...fresh])).events).toHaveLength(1);
  }
});

test("of many who race for one lease, one gets it", async ({ home }) => {
  await home.ok(["peer", "add", "heron"]);
  const race = await Promise.all(Array.from({ length: 12 }, () => home.run(["wake", "heron", "--json"])));
  const outcomes = race.map(({ stdout }) => JSON.parse(stdout).error?.code ?? "granted").sort();
  expect(outcomes).toEqual(["granted", ...Array(11).fill("lease_held")]);
});
