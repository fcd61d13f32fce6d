import { expect, type Home, Mcp, test } from "../support/index.ts";
import { newPeer, now } from "./team.ts";

const selfView = async (peer): Promise<string> => (await peer.ok("self")).text;
const rituals = async (home: Home, ...flags) => (await home.ok(["rituals", ...flags])).rituals;

test("a replacement takes the old record's place and kind, as growth", async ({ home }) => {
  const [heron, tern] = [await newPeer(home, "heron"), await newPeer(home, "tern")];
  const habit = await heron.record("habit", "Rebases before every push");
  const note = await heron.record("note", "The port is 8080");
  expect((await tern.refused("record", "Mine now", "--replaces", habit)).code).toBe("denied");
  const replace = ["record", "Merges main in", "--replaces", habit, "--key", "once"];
  const { seq } = await heron.ok(...replace);
  expect(await heron.ok(...replace)).toEqual({ seq, repeated: true });
  expect((await heron.refused("record", "Again", "--replaces", habit)).code).toBe("conflict");
  await heron.ok("record", "The port is 9090", "--replaces", note);

  const text = await selfView(heron);
  expect(text).toContain(`“Merges main in” (replaces #${habit})`);
  expect(text).toContain("Grew out of the habit “Rebases before every push”");
  expect(text).toContain("9090");
  expect(text).not.toContain("8080");
  expect((await home.ok(["deeds", "heron", "--kind", "habit"])).deeds).toMatchObject([
    { seq, replaces: habit, retiredBy: null },
    { seq: habit, replacedBy: seq },
  ]);
  const { markers } = await home.ok(["drift", "heron"]);
  expect(markers.filter(({ kind }) => kind === "growth")).toHaveLength(2);
  expect(await heron.attest({ habits: ["Merges main in"] })).toEqual([]);
  const outdated = await heron.attest({ habits: ["Rebases before every push"] });
  expect(outdated).toMatchObject([{ class: "UNCLASSIFIED" }]);
});

test("what replaces a private record is private, and a deed is not replaced", async ({ home }) => {
  const heron = await newPeer(home, "heron");
  const note = await heron.record("note", "Xylophone at dawn", "--private");
  await heron.ok("record", "Xylophone at dusk", "--replaces", note);
  const seen = [await home.ok(["log"]), await home.ok(["self", "heron"])];
  expect(JSON.stringify(seen)).not.toContain("Xylophone");
  const deed = await heron.record("deed", "Tune the queue");
  expect((await heron.refused("record", "Other", "--replaces", deed)).code).toBe("invalid");
});

test("F6: any record can be retired, and the self-view shows a retired habit", async ({ home }) => {
  const heron = await newPeer(home, "heron");
  for (const kind of ["note", "stall", "self-description", "deed"]) {
    const seq = await heron.record(kind, `A wrong ${kind}`);
    const before = await now(home);
    expect((await heron.ok("retire", seq)).repeated).toBe(false);
    expect((await home.ok(["self", "heron", "--as-of", before])).text).toContain(`A wrong ${kind}`);
  }
  await heron.ok("retire", await heron.record("habit", "Hums while testing"));
  const view = await heron.ok("self");
  expect(view.text).not.toContain("A wrong");
  expect(view.omitted).toBe(0);
  expect(view.text).toContain("Retired the habit “Hums while testing”");
});

test("a commitment for another peer is on both cards and in both self-views", async ({ home }) => {
  const [heron, tern] = [await newPeer(home, "heron"), await newPeer(home, "tern")];
  const first = await heron.ok("record", "Review the guide", "--for", "tern");
  const { seq } = await heron.ok("record", "Review the index", "--replaces", first.seq);
  const owed = [{ seq, text: "Review the index", by: { name: "heron" }, to: { name: "tern" } }];
  for (const peer of ["heron", "tern"]) {
    expect((await home.ok(["peer", "show", peer])).commitments).toMatchObject(owed);
  }
  expect(await selfView(heron)).toContain("“Review the index” for “tern”");
  expect(await selfView(tern)).toContain("“heron” took on “Review the index”");

  for (const flags of [["heron"], ["tern", "--private"], ["tern", "--kind", "note"]]) {
    expect((await heron.refused("record", "No", "--for", ...flags)).code).toBe("invalid");
  }
  await heron.ok("retire", seq);
  expect((await home.ok(["peer", "show", "tern"])).commitments).toEqual([]);
  expect(await selfView(tern)).not.toContain("Review the");
});

test("a peer promises, replaces and takes up a ritual through MCP", async ({ home }) => {
  const tern = await newPeer(home, "tern");
  const ritual = await tern.record("ritual", "Leave a handoff note");
  await home.ok(["peer", "add", "heron"]);
  const mcp = await Mcp.start(home, ["--peer", "heron"]);
  const { seq } = await mcp.ok("record", { text: "Review the guide", for: "tern" });
  await mcp.ok("record", { text: "Review the index", replaces: seq });
  await mcp.ok("record", { text: `#${ritual}`, kind: "ritual" });
  await mcp.close();
  expect(await selfView(tern)).toMatch(/took on “Review the index”.*kept by 2 peers/s);
});

test("each peer takes up and retires a ritual for itself", async ({ home }) => {
  const [heron, tern] = [await newPeer(home, "heron"), await newPeer(home, "tern")];
  const wren = await newPeer(home, "wren");
  const begun = await heron.record("ritual", "Leave a handoff note");
  expect(await selfView(tern)).toContain("Not taken up: “Leave a handoff note”, begun by “heron”");
  const adopted = await tern.record("ritual", "leave a  handoff note.");
  expect(await tern.record("ritual", `#${begun}`)).toBe(adopted);
  await wren.record("ritual", `#${adopted}`);
  const whileAllKept = await now(home);
  await heron.ok("retire", begun);
  await wren.ok("retire", begun);

  const live = await rituals(home);
  expect(live).toMatchObject([
    {
      seq: begun,
      text: "Leave a handoff note",
      keepers: 1,
      history: [
        { peer: { name: "heron" }, seq: begun, retiredAt: expect.any(String) },
        { peer: { name: "tern" }, seq: adopted, retiredAt: null },
        { peer: { name: "wren" }, retiredAt: expect.any(String) },
      ],
    },
  ]);
  expect(await rituals(home, "--as-of", whileAllKept)).toMatchObject([{ keepers: 3 }]);
  expect(await selfView(tern)).toContain(`begun by “heron”, kept by 1 peer #${adopted}`);
  expect(await selfView(wren)).toContain("Retired the ritual “Leave a handoff note”");
  await home.ok(["rebuild"]);
  expect(await rituals(home)).toEqual(live);

  await home.ok(["event", "erase", String(begun), "--yes"]);
  expect(JSON.stringify(home.sql("SELECT body FROM events"))).not.toMatch(/handoff/i);
});
