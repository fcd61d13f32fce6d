import type { Home } from "../support/index.ts";

export const DAY = 86_400_000;

/** Wakes a peer, and returns the CLI as that peer runs it. */
export async function awake(home: Home, peer: string) {
  const { token } = await home.ok(["wake", peer, "--ttl", "2h"]);
  const ok = (...args: (string | number)[]) => home.ok(args.map(String), { token });
  return {
    token,
    ok,
    refused: (...args: (string | number)[]) => home.refused(args.map(String), { token }),
    record: async (kind: string, text: string, ...flags: string[]): Promise<number> =>
      (await ok("record", text, "--kind", kind, ...flags)).seq,
    attest: async (beliefs: object): Promise<any[]> =>
      (await home.ok(["attest", "-"], { token, input: JSON.stringify(beliefs) })).findings,
  };
}

export async function newPeer(home: Home, handle: string) {
  await home.ok(["peer", "add", handle]);
  return awake(home, handle);
}

/** The operator sketches a name. Returns the round, as an argument. */
export async function sketch(home: Home, peer: string, name: string, reason = "It fits") {
  return String((await home.ok(["name", "sketch", peer, name, "--reason", reason])).round);
}

export function importDeeds(home: Home, deeds: object[]) {
  const input = deeds.map((deed) => JSON.stringify({ text: "Some work", ...deed })).join("\n");
  return home.ok(["import", "jsonl", "-"], { input });
}

/** Three hours apart, and over by now. Each goes to the next of `directions` in turn. */
export function pastDeeds(peer: string, count: number, directions: string[]) {
  return Array.from({ length: count }, (_, index) => ({
    peer,
    at: new Date(Date.now() - ((count - index) * DAY) / 8),
    directions: [directions[index % directions.length]],
  }));
}

export async function queue(home: Home, ...flags: string[]): Promise<any[]> {
  return (await home.ok(["review", "list", ...flags])).items;
}

/** A time that is after every event so far, and before every later one. */
export async function now(home: Home): Promise<string> {
  return (await home.receipt(["status"])).asOf;
}
