import { once } from "node:events";
import { text } from "node:stream/consumers";
import { awake } from "../support/deeds.ts";
import { CLI, expect, test } from "../support/index.ts";

const WRITERS = 30;
const KILLS = Number(process.env.WAKELINE_TEST_KILLS ?? 200);
/** Exit statuses of `timeout`. */
const [TIMED_OUT, KILLED] = [124, 137];

/** Numbers in [0, 1) that depend on the seed alone. */
function seeded(seed: number) {
  return () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
}

test(
  "every acknowledged write survives random kills, once",
  { timeout: 3_600_000 },
  async ({ home }) => {
    const peers = await Promise.all(
      Array.from({ length: WRITERS }, (_, index) => awake(home, `peer-${index}`, "--ttl", "2h")),
    );
    const acknowledged = new Map<string, number>();
    let kills = 0;

    async function writer({ token }, index: number) {
      const random = seeded(2026 + index);
      // Follows how long a write takes on this machine, so that kills land all through one.
      let seconds = 0.05;
      for (let turn = 0; kills < KILLS || turn < 2; turn++) {
        const key = `${index}-${turn}`;
        // A killed write is retried under the same key, as a careful caller would.
        while (!acknowledged.has(key)) {
          const limit = ["--foreground", "--signal=KILL", (0.001 + random() * seconds).toFixed(4)];
          const record = [CLI, "record", key, "--key", key, "--token", token, "--json"];
          const child = home.start("timeout", [...limit, ...record]);
          const [stdout, [status]] = await Promise.all([text(child.stdout!), once(child, "exit")]);
          expect([0, TIMED_OUT, KILLED], stdout).toContain(status);
          if (status === KILLED) kills++;
          if (stdout.endsWith("\n")) acknowledged.set(key, JSON.parse(stdout).data.seq);
          seconds *= status === KILLED ? 1.4 : 0.7;
        }
      }
    }
    await Promise.all(peers.map(writer));

    const stored = home.sql(
      "SELECT body ->> 'text' AS key, seq FROM events WHERE kind = 'record.added'",
    );
    expect(stored).toHaveLength(acknowledged.size);
    expect(new Map(stored.map(({ key, seq }) => [key, seq]))).toEqual(acknowledged);
    expect(home.sql("PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
    await home.ok(["verify"]);
    const counted = (await home.ok(["roster"])).peers.reduce((sum, card) => sum + card.deeds, 0);
    expect(counted).toBe(acknowledged.size);
  },
);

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
  const race = await Promise.all(
    Array.from({ length: 12 }, () => home.run(["wake", "heron", "--json"])),
  );
  const outcomes = race.map(({ stdout }) => JSON.parse(stdout).error?.code ?? "granted").sort();
  expect(outcomes).toEqual(["granted", ...Array(11).fill("lease_held")]);
});
