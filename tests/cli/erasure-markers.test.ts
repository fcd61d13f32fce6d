// A marker goes into every text that can reach a home. Whatever is then erased must be in no file.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { cliDoor } from "../support/doors.ts";
import { traces } from "../support/erasure.ts";
import { expect, Home, test } from "../support/index.ts";
import { tellMarkedStory } from "../support/marked-story.ts";
import { type Marker, Markers, textFields } from "../support/markers.ts";

/** Fields that only choose among what exists, or name a file, by their own name or with their operation. */
const SELECTORS = [
  ...["peer", "repository", "id", "identity", "packs", "file", "dir", "path", "query"],
  ...["deeds direction", "log kind", "operator.erase operator", "peer.link into", "peer.link also"],
  ...["pack.compare first", "pack.compare second", "pack.promote digest", "persona.wake head"],
  ...["record for", "usage run", "handover to"],
  ...["access.give name", "access.revoke name"],
  ...["profile.clear key", "profile.set key", "verify against", "verify bundle"],
];
/** Fields that are parsed into a number, and take no word. */
const DURATIONS = ["ttl", "persona.run timeout", "probe.baseline for"];

/** The kinds that observe a name or a place for themselves. No other may hold one, unless it goes with these. */
const OBSERVERS = [
  ...["peer.born", "handle.changed", "signature.added", "operator.added"],
  ...["repository.added", "repository.located", "worktree.assigned", "worktree.left"],
  ...["wake.began", "activity.observed", "claim.made", "claim.observed"],
  ...["engine.observed", "era.declared", "deed.committed", "record.added"],
  ...["persona.created", "persona.organ_active", "worktree.visited", "usage.recorded"],
];

interface Holder {
  seq: number;
  kind: string;
  subject: string;
}

function holders(home: Home, { tail }: Marker): Holder[] {
  return home.sql(`SELECT seq, kind, subject FROM events WHERE body LIKE '%${tail}%' ORDER BY seq`);
}

/** The ways in of those markers that any file holds, each with the kinds of event that do. */
function found(home: Home, markers: Marker[]) {
  const hits = traces(
    home,
    markers.map(({ tail }) => tail),
  ).join();
  const left = markers.filter(({ tail }) => hits.includes(tail));
  return left.map((marker) => `${marker.way}: ${holders(home, marker).map(({ kind }) => kind)}`);
}

/** Gives a marker to each selector that the story left out, and lists the fields that nothing covers. */
async function markTheRest(home: Home, markers: Markers) {
  const door = await cliDoor(home);
  const requests = new Map<string, Record<string, unknown>>();
  const uncovered = [];
  for (const { operation, field } of textFields()) {
    const way = `${operation} ${field}`;
    const isIn = (list: string[]) => list.includes(field) || list.includes(way);
    if (isIn(DURATIONS) || markers.all.some((marker) => marker.way === way)) continue;
    if (!isIn(SELECTORS)) uncovered.push(way);
    else requests.set(operation, { ...requests.get(operation), [field]: markers.unstored(way) });
  }
  const fillers: Record<string, string> = {
    since: "2026-01-01",
    at: "2026-01-01",
    for: "1d",
    value: "first",
  };
  for (const [operation, request] of requests) {
    const { required = [], properties } = door.requests[operation];
    for (const field of required) {
      const [choice] = properties[field].oneOf ?? [];
      request[field] ??= fillers[field] ?? choice?.const ?? properties[field].enum?.[0] ?? "1";
    }
    if (operation === "acknowledge") request.all = true;
    await door.call(operation, request);
  }
  return uncovered;
}

/** For each erasure to try, the markers that it must take. */
function erasures(home: Home, markers: Marker[]) {
  const planned = new Map<string, Marker[]>();
  const plan = (command: string, marker: Marker) =>
    planned.set(command, [...(planned.get(command) ?? []), marker]);
  for (const marker of markers) {
    const [first, ...later] = holders(home, marker);
    expect(first, `${marker.way} was never stored, so erasing it proves nothing`).toBeDefined();
    const observers = later.filter(
      ({ kind }) => marker.sort === "label" && OBSERVERS.includes(kind),
    );
    plan(`event erase ${[first, ...observers].map(({ seq }) => seq).join(" ")}`, marker);
    if (first.subject.startsWith("p_")) plan(`peer erase ${first.subject}`, marker);
    if (first.subject.startsWith("o_")) plan(`operator erase ${first.subject}`, marker);
  }
  return planned;
}

/** Erases in a copy of the home, and lists the markers that are left in it. */
async function leftAfter(home: Home, command: string, markers: Marker[]) {
  const copy = new Home();
  try {
    cpSync(home.path, copy.path, {
      recursive: true,
      filter: (path) => !/trail\.sqlite/.test(path),
    });
    home.sql(`VACUUM INTO '${join(copy.path, "trail.sqlite")}'`);
    expect((await copy.ok([...command.split(" "), "--yes"])).complete).toBe(true);
    return found(copy, markers).map((left) => `after ${command}, ${left}`);
  } finally {
    await copy.dispose();
  }
}

test("no text outlasts the erasure of its first event, or of its owner", async ({ home }) => {
  const markers = new Markers();
  await tellMarkedStory(home, markers);
  const uncovered = await markTheRest(home, markers);
  expect(uncovered, "Mark these in support/marked-story.ts, or list them here").toEqual([]);

  const unstored = markers.all.filter(({ sort }) => sort === "unstored");
  const stored = markers.all.filter(({ sort }) => sort !== "unstored");
  const left = found(home, unstored);
  for (const [command, going] of erasures(home, stored)) {
    left.push(...(await leftAfter(home, command, going)));
  }
  expect(left).toEqual([]);
});
