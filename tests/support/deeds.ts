import type { Home } from "./home.ts";

export const jsonLines = (lines: object[]) => lines.map((line) => JSON.stringify(line)).join("\n");

/** Puts deeds on the trail through `import jsonl`. */
export function importDeeds(home: Home, lines: object[]) {
  return home.ok(["import", "jsonl", "-"], { input: jsonLines(lines) });
}

/** `count` deeds of one peer, a minute apart. */
export function manyDeeds(peer: string, count: number) {
  return Array.from({ length: count }, (_, index) => ({
    peer,
    at: new Date(Date.UTC(2026, 0, 1, 0, index)).toISOString(),
    text: `Deed number ${index}`,
  }));
}

/** The newest events are searched where they lie. This gives Heron enough deeds to put them in the index. */
export function fillIndex(home: Home) {
  return importDeeds(home, manyDeeds("heron", 64));
}

/** Adds a peer and wakes it. The result is the options that act as it. */
export async function awake(home: Home, handle: string, ...flags: string[]) {
  await home.ok(["peer", "add", handle]);
  const { token } = await home.ok(["wake", handle, ...flags]);
  return { token: token as string };
}
