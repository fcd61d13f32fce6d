import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readModels } from "../support/erasure.ts";
import { expect, test } from "../support/index.ts";
import { withoutWording } from "../support/stored-answers.ts";

const HOMES = join(import.meta.dirname, "../fixtures/homes");
const stored = readdirSync(HOMES).map((name) => ({
  name,
  path: join(HOMES, name, "home"),
  ...JSON.parse(readFileSync(join(HOMES, name, "answers.json"), "utf8")),
}));

/** The name history has come to list changes of handle too. The cards' handles are still compared. */
function withoutHandles(read: string, answer) {
  if (!read.startsWith("name history")) return answer;
  return { entries: answer.entries.filter((entry) => entry.act !== "handle") };
}

/** A self-view's lines are reworded from time to time. What they cite, quote, count and date is not. */
function factsIn({ items }) {
  const told = items.filter(({ topic }) => topic !== "lanes");
  return told.map(({ topic, seq, text }) => ({ topic, seq, facts: text.match(/“.*?”|\d+/g) }));
}

test.for(stored)("the home of $name opens whole", async (fixture, { home }) => {
  const { path, asOf, head, answers } = fixture;
  cpSync(path, home.path, { recursive: true });
  await home.ok(["verify", "--against", `${head.seq}:${head.hash}`]);
  for (const [read, answer] of Object.entries<any>(answers)) {
    // Later versions may add fields.
    const now = await home.ok([...read.split(" "), "--as-of", asOf]);
    if (answer.inputManifest) {
      // Newer rules may add to a self-view, and name other lanes.
      expect(now.peer, read).toMatchObject(answer.peer);
      expect(factsIn(now), read).toEqual(expect.arrayContaining(factsIn(answer)));
    } else {
      const expected = withoutHandles(read, withoutWording(answer));
      expect(withoutHandles(read, now), read).toMatchObject(expected);
    }
  }

  // This fails if a table or a fold changes while VIEWS_VERSION stays.
  const opened = readModels(home);
  await home.ok(["rebuild"]);
  expect(readModels(home)).toEqual(opened);

  const { token } = await home.ok(["wake", "heron", "--identity", "audit_v1"]);
  expect((await home.ok(["self"], { token })).text).toContain("A private doubt");
  await home.ok(["record", "Carry on"], { token });
  await home.ok(["verify", "--against", `${head.seq}:${head.hash}`]);
});

// Any other home is rebuilt when it is opened, and would hide a fold that has changed.
test("the newest stored home has this build's views", async ({ home }) => {
  cpSync(stored.at(-1).path, home.path, { recursive: true });
  const version = () => home.sql("SELECT fold_version FROM state");
  const asStored = version();
  await home.ok(["status"]);
  expect(version(), "Run `npm run fixture`").toEqual(asStored);
});

test("every kind of event is in a stored home", async ({ home }) => {
  const events = stored.flatMap(({ answers }) => answers["log --limit 1000"].events);
  const { kinds } = await home.ok(["status"]);
  const missing = kinds.filter((kind: string) => !events.some((event) => event.kind === kind));
  expect(missing, "Add these to tests/fixtures/story.ts, and `npm run fixture`").toEqual([]);
});
