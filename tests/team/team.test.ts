import { newPeer } from "../review/team.ts";
import { expect, type Home, test } from "../support/index.ts";
import { ADA, coAuthor, CROWD, importHistory, onDay, weekly } from "./history.ts";

const label = (peer) => (peer.with ? `${peer.name}, with ${peer.with}` : peer.name);

/** Each edge as "A + B: kinds", with its names in alphabetical order. */
async function edges(home: Home, ...flags: string[]) {
  const team = await home.ok(["team", ...flags]);
  const nameOf = (id) => label(team.peers.find((peer) => peer.id === id));
  return team.edges
    .map(({ from, to, kinds }) => `${[nameOf(from), nameOf(to)].sort().join(" + ")}: ${kinds}`)
    .sort();
}

test("a crowded history reads as a team, with namesakes told apart and not merged", async ({
  home,
}) => {
  await importHistory(home, CROWD);
  const team = await home.ok(["team"]);
  // Sprint has the most commits, all in one week.
  expect(team.peers.map(label)).toEqual([
    "Ada Byron",
    "mayor, with Ada Byron",
    "crew/max, with Ada Byron",
    "Bo Diddley",
    "mayor, with Bo Diddley",
    "Sprint",
    "max",
    "crew/max",
  ]);
  expect(team.groups).toEqual([
    { address: "ada@example.com", owner: "Ada Byron", peers: 4, deeds: 27 },
    { address: "bo@example.com", owner: "Bo Diddley", peers: 2, deeds: 10 },
    { address: "s@example.com", owner: null, peers: 1, deeds: 16 },
  ]);
  expect(team).toMatchObject({
    total: 49,
    folded: { oneTime: 40, bots: 1, others: 0, namedBots: [{ name: "dependabot[bot]" }] },
  });
  expect(team.peers[2].likelySame).toEqual([team.peers[6].id]);
  expect(await edges(home)).toEqual([
    "Ada Byron + mayor, with Ada Byron: files",
    "Bo Diddley + mayor, with Bo Diddley: commits",
  ]);

  const { peers: mayors } = await home.ok(["roster", "--query", "mayor"]);
  expect(new Set(mayors.map(label)).size).toBe(42);
  expect((await home.run(["search", "mayor"])).stdout).toContain("mayor, with Bo Diddley");
  const { stdout } = await home.run(["team", "--limit", "3"]);
  expect(stdout).toContain("With Ada Byron: 3 of 4 peers");
  expect(stdout).toContain("Not shown: 5 other peers, 40 one-time authors, 1 service bot.");
  expect((await home.refused(["team", "--limit", "201"])).code).toBe("too_large");
});

test("an edge cites its events, and follows the period, links and erasure", async ({ home }) => {
  const [bo, cy] = ["Bo <bo@example.com>", "Cy <cy@example.com>"];
  await importHistory(home, [
    { author: ADA, day: 0, trailers: [coAuthor(bo)], files: ["both.rs"] },
    { author: ADA, day: 20, files: ["queue.rs"] },
    { author: cy, day: 22, files: ["queue.rs"] },
    // Too long after anyone else.
    { author: bo, day: 60, files: ["queue.rs"] },
  ]);
  const all = ["Ada Byron + Bo: commits", "Ada Byron + Cy: files"];
  expect(await edges(home)).toEqual(all);
  expect(await edges(home, "--as-of", onDay(22))).toEqual([all[0]]);
  expect(await edges(home, "--since", onDay(1))).toEqual([all[1]]);

  const [files] = (await home.ok(["team", "--since", onDay(1)])).edges[0].ties;
  expect(files).toMatchObject({ count: 1, files: ["queue.rs"] });
  const cited = await Promise.all(files.events.map((seq) => home.ok(["event", String(seq)])));
  expect(cited.map(({ subject, text }) => `${subject.name}: ${text}`)).toEqual([
    "Cy: Change 2",
    "Ada Byron: Change 1",
  ]);

  await home.ok(["peer", "link", "bo", "ada-byron"]);
  expect(await edges(home)).toEqual([all[1]]);
  await home.ok(["peer", "erase", "cy", "--yes"]);
  expect((await home.ok(["team"])).peers).toMatchObject([{ name: "Ada Byron", deeds: 3 }]);
});

test("the timeline counts only the period, though that cuts a week", async ({ home }) => {
  await importHistory(
    home,
    [0, 1, 2, 3, 70].map((day) => ({ author: ADA, day })),
  );
  const work = async (...flags: string[]) => {
    const [peer] = (await home.ok(["team", ...flags])).peers;
    return [peer.deeds, ...peer.work.map(({ at, deeds }) => `${at.slice(5, 10)}: ${deeds}`)];
  };
  expect(await work()).toEqual([5, "01-05: 4", "03-16: 1"]);
  expect(await work("--since", onDay(2))).toEqual([3, "01-05: 2", "03-16: 1"]);
  expect(await work("--since", onDay(-5), "--as-of", onDay(2))).toEqual([
    2,
    "01-05: 1",
    "01-06: 1",
  ]);
  expect((await home.ok(["team", "--since", onDay(71)])).peers).toEqual([]);
});

test("what one peer does for another makes an edge, and each run is on its row", async ({
  home,
}) => {
  const [heron, tern] = [await newPeer(home, "heron"), await newPeer(home, "tern")];
  await home.ok(["peer", "add", "wren"]);
  await heron.ok("name", "sketch", "tern", "Arctic", "--reason", "It flies far");
  await heron.record("commitment", "Review the parser", "--for", "tern");
  const { round } = await tern.ok("name", "sketch", "wren", "Pip", "--reason", "Small");
  await tern.ok("name", "withdraw", round);
  await home.ok(["name", "sketch", "wren", "Jenny", "--reason", "The operator is no peer"]);
  await tern.ok("message", "send", "heron", "The parser is ready");
  await home.ok(["message", "send", "wren", "Nor is this a peer's"]);
  await tern.record("commitment", "Write the guide");
  await tern.ok("sleep");
  await home.ok(["handover", "tern", "wren"]);

  const team = await home.ok(["team"]);
  expect(team.peers).toMatchObject([
    { name: "heron", runs: [{ state: "awake", endedAt: null }] },
    { name: "tern", runs: [{ state: "dormant", endedAt: expect.any(String) }] },
    { name: "wren", runs: [] },
  ]);
  const ids = team.peers.map(({ id }) => id);
  expect(team.edges).toMatchObject([
    { from: ids[0], to: ids[1], kinds: ["commitments", "messages", "names"] },
    { from: ids[1], to: ids[2], kinds: ["handovers"] },
  ]);
});

test("a peer never worked with its own unlinked signature", async ({ home }) => {
  const trailers = ["Executed-By: crew/max", coAuthor("mel <ada@example.com>")];
  await importHistory(home, [
    ...weekly("max <ada@example.com>", 2, { trailers, files: ["core/a.rs"] }),
    ...weekly("crew/max <ada@example.com>", 2, { files: ["core/a.rs"] }),
  ]);
  expect((await edges(home)).filter((edge) => !edge.includes("mel"))).toEqual([]);
  const { text } = await home.ok(["self", "max"]);
  expect(text).toContain("“mel” shared 2 recent commits");
  expect(text).not.toContain("crew/max");
});

test("many peers are linked in one step, all or none, and undone as one", async ({ home }) => {
  await importHistory(home, [
    ...weekly("crew/max <ada@example.com>", 3),
    { author: "max <ada@example.com>", day: 3 },
    { author: "rig/Max <ada@example.com>", day: 4 },
    { author: "max <bo@example.com>", day: 5 },
    { author: "mel <ada@example.com>" },
  ]);
  const { candidates } = await home.ok(["peer", "links", "max"]);
  expect(candidates).toMatchObject([
    {
      handle: "crew-max",
      likely: true,
      deeds: 3,
      lastActiveAt: expect.stringMatching(/^2026-01-19/),
    },
    { handle: "rig-max", likely: true, firstSeenAt: expect.stringMatching(/^2026-01-09/) },
    { handle: "max-2", likely: false, signatures: [{ email: "bo@example.com" }] },
  ]);

  await home.ok(["peer", "link", "mel", "crew-max"]);
  const before = await home.ok(["roster"]);
  const link = ["peer", "link", "max", "crew-max", "--also", "rig-max", "--also"];
  expect((await home.refused([...link, "nobody"])).code).toBe("not_found");
  expect(await home.ok(["roster"])).toEqual(before);

  expect(await home.ok([...link, "max-2"])).toMatchObject({ name: "crew/max", deeds: 7 });
  await home.ok(["rebuild"]);
  await home.ok(["peer", "unlink", "rig-max", "--together"]);
  expect(await home.ok(["roster"])).toEqual(before);
});
