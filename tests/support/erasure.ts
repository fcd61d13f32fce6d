import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fillIndex } from "./deeds.ts";
import type { Home } from "./home.ts";

/** Each of `words` that any file of the home holds, in any letter case, as `file:word`. */
export function traces(home: Home, words: string[]) {
  const args = ["-r", "-a", "-o", "-i", "-F", ...words.flatMap((word) => ["-e", word]), "."];
  const options = { cwd: home.path, env: { LC_ALL: "C" }, maxBuffer: Infinity };
  const { status, stdout, stderr } = spawnSync("grep", args, options);
  if (status !== 0 && status !== 1) throw new Error(`grep failed: ${stderr}`);
  return [...new Set(stdout.toString().toLowerCase().split("\n").filter(Boolean))];
}

/** Those of `words` that no file of the home holds. A byte search proves nothing about them. */
export function absent(home: Home, words: string[]) {
  return words.filter((word) => traces(home, [word]).length === 0);
}

/** Every row of every read model, with the words of the search index. */
export function readModels(home: Home) {
  const [{ prefix }] = home.sql("SELECT 'v' || generation || '_' AS prefix FROM state");
  const tables = home.sql(`SELECT name, type FROM pragma_table_list
    WHERE name GLOB '${prefix}*' AND type != 'shadow' ORDER BY name`);
  const rows = ({ name, type }: { name: string; type: string }) =>
    type === "virtual"
      ? home.sql(`CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, ${name}, instance);
          SELECT term, doc FROM temp.words`)
      : home.sql(`SELECT * FROM ${name}`);
  const sorted = (found: object[]) => found.map((row) => JSON.stringify(row)).sort();
  return Object.fromEntries(
    tables.map((table) => [table.name.slice(prefix.length), sorted(rows(table))]),
  );
}

/** Keeps a read transaction open in another program, until the returned function is called. */
export async function holdReader(home: Home) {
  const reader = home.start("sqlite3", [join(home.path, "trail.sqlite")]);
  reader.stdin!.write("BEGIN; SELECT count(*) FROM events;\n");
  await once(reader.stdout!, "data");
  return () => home.stop(reader);
}

/** Two agents to erase and one that stays, in a repository that has been imported. */
export async function threeAuthors(home: Home) {
  const repository = home.repository();
  const zephyr = "Zephyrine Quagmire <zq-4471@wombat.example>";
  const osgood = "Osgood Thackeray <ot-9902@kumquat.example>";
  const heron = "Heron <heron@example.com>";
  repository.commit({
    author: zephyr,
    message: "Rewire the xylophonic cache",
    files: { "jabberwock/den/a.txt": "a" },
  });
  repository.commit({ author: osgood, message: "Tune the vuvuzelas" });
  repository.commit({
    author: heron,
    message: "Back off when the queue is full",
    trailers: [`Co-authored-by: ${zephyr}`, `Signed-off-by: ${osgood}`],
  });
  await home.ok(["import", "git", repository.path]);
  await fillIndex(home);
  // The search index stores a word without the start that it shares with the one before it.
  const words = {
    zephyr: ["ephyrine", "uagmire", "zq-4471", "wombat", "lophonic", "jabberwock"],
    osgood: ["sgood", "hackeray", "ot-9902", "kumquat", "vuzelas"],
  };
  return { repository, zephyr, osgood, words };
}

/** A backup that version 0.1.0 wrote, after erasures that it called complete. Its folder says what it holds. */
export const ERASED_BY_0_1_0 = join(
  import.meta.dirname,
  "../fixtures/erased-by-0.1.0/trail.sqlite",
);
