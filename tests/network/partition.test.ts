// Two machines and a server, each in its own network namespace, over TLS.
import { credit } from "../support/coder.ts";
import { Agent, CLI, expect, type Home, test } from "../support/index.ts";
import { Machine } from "../support/machine.ts";
import { certificate, Server } from "../support/server.ts";
import { Network } from "./network.ts";

async function team(home: Home) {
  const network = new Network();
  const host = network.host();
  const { cert, args } = certificate(home, host.address);
  const [ip, ...serve] = [...host.under, CLI, "serve", "--listen", `${host.address}:7433`, ...args];
  const start = () => Server.of(home, home.start(ip, serve));
  const server = await start();

  async function join(name: string, peer: string, ...hookArgs: string[]) {
    const host = network.host();
    const machine = new Machine();
    const key = await server.key(name, "agent", "--peer", peer);
    const env = { ...server.env(key), WAKELINE_CA: cert, WAKELINE_PATIENCE: "4s" };
    const options = {
      under: host.under,
      env,
      connected: false,
      args: ["--peer", peer, ...hookArgs],
    };
    return { host, machine, coder: await machine.coder(options) };
  }
  return { server, start, join };
}

const count = (home: Home, kind: string) =>
  home.sql(`SELECT count(*) AS n FROM events WHERE kind = '${kind}'`)[0].n;

test("after a partition there is one primary, and the cut-off run's commit still counts", async ({
  home,
}) => {
  await home.ok(["peer", "add", "heron"]);
  const { join } = await team(home);
  const north = await join("north", "heron", "--ttl", "6s");
  const south = await join("south", "heron");
  const record = async (agent: Agent, text: string) =>
    (await agent.json(["record", text])).error?.code;

  expect(await north.coder.agent.boot()).toContain("A record of this peer");
  expect(await south.coder.agent.boot()).toContain("this run is read-only");
  expect(await record(south.coder.agent, "South, too soon")).toBe("denied");

  north.host.cut();
  await north.coder.agent.prompt();
  await north.coder.commit("Add the cart");
  expect(north.machine.queued()).toBe(2);
  await expect.poll(async () => (await home.ok(["peer", "show", "heron"])).state).toBe("lapsed");
  expect(await south.coder.agent.prompt()).not.toContain("read-only");
  expect(await record(south.coder.agent, "South")).toBeUndefined();

  north.host.mend();
  await expect.poll(() => credit(home)).toEqual({ heron: ["Add the cart", "South"] });
  // Until then, a record would be queued behind what waits.
  await expect.poll(() => north.machine.queued()).toBe(0);
  expect(await record(north.coder.agent, "North, too late")).toBe("fenced");
  expect(count(home, "reports.fenced")).toBe(1);
  expect(await home.ok(["peer", "show", "heron"])).toMatchObject({
    state: "awake",
    wake: { fence: 2, folderElsewhere: expect.stringMatching(/^south:/) },
  });
});

test("a server that is killed in mid-write loses nothing acknowledged, and doubles nothing", async ({
  home,
}) => {
  const LEAST = { turns: 12, kills: 4 };
  for (const peer of ["heron", "wren"]) await home.ok(["peer", "add", peer]);
  const { server: first, start, join } = await team(home);
  const machines = [await join("north", "heron"), await join("south", "wren")];
  for (const { coder } of machines) await coder.agent.boot();

  const acknowledged: string[] = [];
  let isWorking = true;
  let kills = 0;
  const work = Promise.all(
    machines.map(async ({ coder, host, machine }) => {
      let turn = 0;
      // How many kills fit in so many turns depends on the machine.
      for (; turn < LEAST.turns || kills < LEAST.kills; turn++) {
        if (turn >= LEAST.turns) await expect.poll(() => machine.queued()).toBe(0);
        await coder.agent.prompt();
        await coder.commit(`Commit ${turn} of ${host.address}`);
        const text = `Note ${turn} of ${host.address}`;
        const { data } = await coder.agent.json(["record", text, "--kind", "note"]);
        if (data) acknowledged.push(text);
        await coder.agent.stop();
      }
      return turn;
    }),
  ).finally(() => (isWorking = false));

  // Each kill comes as soon as the server is seen to be taking writes again.
  let server = first;
  const events = () => home.sql("SELECT max(seq) AS seq FROM events")[0].seq;
  while (isWorking) {
    const before = events();
    await expect.poll(() => !isWorking || events() > before + 4, { interval: 5 }).toBe(true);
    await server.kill();
    kills++;
    server = await start();
  }
  const turns = await work;
  const allTurns = turns[0] + turns[1];

  const commits = async () => {
    const credited = await credit(home);
    return [credited.heron?.length, credited.wren?.length];
  };
  await expect.poll(commits).toEqual(turns);
  await expect.poll(() => machines.map(({ machine }) => machine.queued())).toEqual([0, 0]);
  expect(count(home, "deed.committed")).toBe(allTurns);
  expect(count(home, "wake.began")).toBe(2);
  for (const [index, peer] of ["heron", "wren"].entries()) {
    const log = await home.ok([
      "log",
      "--peer",
      peer,
      "--kind",
      "activity.observed",
      "--limit",
      "400",
    ]);
    const each = Array(turns[index]).fill(["working", "waiting"]).flat();
    expect(log.events.reverse().map((event) => event.refs.activity)).toEqual(["waiting", ...each]);
  }
  const notes = home.sql("SELECT body ->> 'text' AS text FROM events WHERE kind = 'record.added'");
  const stored = notes.map(({ text }) => text);
  // Each was stored at once, or queued.
  expect(acknowledged).toHaveLength(allTurns);
  expect(stored).toEqual(expect.arrayContaining(acknowledged));
  expect(new Set(stored).size).toBe(stored.length);
  await home.ok(["verify"]);
});

test("containers that share a key and a path have a tree each, and their overlap is found", async ({
  home,
}) => {
  const server = await Server.start(home);
  const env = server.env(await server.key("ci", "agent"));
  const machine = new Machine();
  machine.shop.write({ "shared.txt": "Changed" });
  for (const name of ["one", "two"]) {
    const under = ["unshare", "--uts", "sh", "-c", `hostname ${name} && exec "$@"`, "sh"];
    await (await machine.coder({ under, env, connected: false })).agent.boot();
  }
  await expect
    .poll(async () => (await home.ok(["claim", "list"])).claims.map((claim) => claim.text))
    .toContain("Overlaps with shop-2 in shared.txt");
});
