import { cpSync } from "node:fs";
import { join } from "node:path";
import { queue } from "../review/team.ts";
import { importDeeds } from "../support/deeds.ts";
import { readModels } from "../support/erasure.ts";
import { expect, type Home, test } from "../support/index.ts";
import { ADA, coAuthor, commitAll, importHistory, onDay, TOOL_HISTORY } from "./history.ts";

async function engines(home: Home) {
  const { peers } = await home.ok(["roster", "--all"]);
  return Object.fromEntries(peers.map((card) => [card.name, card.engine]));
}

const FROM_TOOL_HISTORY = {
  "Ada Byron": "Warp",
  Bo: "GLM-4.7",
  Cy: "Cursor",
  Di: "Claude",
  Ed: "opencode",
};

test("what each tool writes is a mark, and makes no peer", async ({ home }) => {
  const marks = Object.entries({
    [coAuthor("Oz <oz-agent@warp.dev>")]: "Warp",
    [coAuthor("Crush <crush@charm.land>")]: "Crush",
    [coAuthor("Qwen-Coder <qwen-coder@alibabacloud.com>")]: "Qwen",
    [coAuthor("Junie <junie@jetbrains.com>")]: "Junie",
    [coAuthor("openhands <openhands@all-hands.dev>")]: "OpenHands",
    [coAuthor("factory-droid[bot] <138933559+factory-droid[bot]@users.noreply.github.com>")]:
      "Droid",
    [coAuthor("Claude <claude@anthropic.com>")]: "Claude",
    [coAuthor("OpenCode (Kimi K2) <noreply@opencode.ai>")]: "Kimi K2",
    "Assisted-by: Claude Sonnet 4.5 via Crush": "Claude Sonnet 4.5",
    "Assisted-by: Claude Code (claude-opus-4-6)": "claude-opus-4-6",
    "Assisted-by: Claude Monet <monet@example.com>": null,
  });
  await importHistory(
    home,
    marks.map(([line], index) => ({ author: `p${index} <p@example.com>`, trailers: [line] })),
  );
  const expected = marks.map(([, engine], index) => [`p${index}`, engine]);
  expect(await engines(home)).toEqual(Object.fromEntries(expected));
});

test("a tool's commit counts for its co-author or committer, and is kept if it has neither", async ({
  home,
}) => {
  const { repository, imported } = await importHistory(home, [
    ...TOOL_HISTORY,
    { author: "Claude <noreply@anthropic.com>", committer: "GitHub <noreply@github.com>" },
    // An agent with a name of its own, and a person who is named like a tool.
    { author: "heron <noreply@anthropic.com>" },
    { author: "Junie <junie@example.com>" },
  ]);
  expect(imported).toMatchObject({ commits: 9, deeds: 9, byTools: 2 });
  expect(await engines(home)).toEqual({ ...FROM_TOOL_HISTORY, heron: null, Junie: null });
  expect((await home.ok(["search", "Change 6"])).hits).toMatchObject([
    { peer: { name: "Claude" } },
  ]);
  expect((await home.ok(["import", "git", repository.path])).commits).toBe(0);
  expect((await home.ok(["peer", "add", "claude"])).deeds).toBe(0);
});

// An earlier build imported TOOL_HISTORY into this trail, and the operator then ran opencode as a peer.
const FIRST_MARKS = join(import.meta.dirname, "../fixtures/first-marks/trail.sqlite");

test("a home that took tools for peers is mended by events, once", async ({ home }) => {
  cpSync(FIRST_MARKS, join(home.path, "trail.sqlite"));
  const stored = home.sql("SELECT seq, body, hex(hash) FROM events");
  const kept = { Ed: null, opencode: null };
  expect(await engines(home)).toEqual({ "Ada Byron": "Warp", Bo: null, Cy: "Cursor", ...kept });

  // The trail had no trace of the other marks, so they wait for the repository.
  const { repository, imported } = await importHistory(home, TOOL_HISTORY);
  expect(imported.commits).toBe(0);
  expect(await engines(home)).toEqual({ ...FROM_TOOL_HISTORY, opencode: null });

  const { head } = await home.receipt(["verify"]);
  expect((await home.receipt(["import", "git", repository.path])).head).toEqual(head);
  expect(home.sql(`SELECT seq, body, hex(hash) FROM events LIMIT ${stored.length}`)).toEqual(
    stored,
  );
  const mended = readModels(home);
  await home.ok(["rebuild"]);
  expect(readModels(home)).toEqual(mended);
});

test("one model is one engine, however it is spelled", async ({ home }) => {
  const spellings = {
    heron: ["us.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude-4.5-sonnet"],
    tern: ["gpt-5", "gpt-5-2025-08-07"],
    wren: ["Fable"],
  };
  const deeds = Object.entries(spellings).flatMap(([peer, models]) =>
    models.map((engine, index) => ({ peer, engine, at: onDay(index * 9), text: "Work" })),
  );
  await importDeeds(home, deeds);
  const families = async (peer) =>
    (await home.ok(["era", "list", peer])).eras.map((era) => era.family);
  expect(await Promise.all(Object.keys(spellings).map(families))).toEqual([
    ["claude"],
    ["gpt"],
    ["claude"],
  ]);
});

test("a mark stops telling the present engine after a long run of commits without one", async ({
  home,
}) => {
  const marked = { author: ADA, trailers: [coAuthor("Claude Opus 4.5 <noreply@anthropic.com>")] };
  const unmarked = (count, day) => Array(count).fill({ author: ADA, day });
  const { repository } = await importHistory(home, [
    marked,
    ...unmarked(5, 2),
    ...unmarked(112, 9),
  ]);
  const engine = async (...flags) =>
    (await home.ok(["peer", "show", "ada-byron", ...flags])).engine;
  expect(await engine()).toBeNull();
  expect(await engine("--as-of", onDay(5))).toBe("Claude Opus 4.5");
  expect((await home.ok(["self", "ada-byron"])).text).toContain("from 2026-01-05 to 2026-01-07");

  commitAll(repository, [{ ...marked, day: 12 }]);
  await home.ok(["import", "git", repository.path]);
  expect(await engine()).toBe("Claude Opus 4.5");
});

test("a .mailmap that comes after the import suggests the link", async ({ home }) => {
  const { repository } = await importHistory(home, [{ author: "ab <ab@old.example>" }]);
  repository.write({ ".mailmap": `${ADA} <ab@old.example>\n` });
  commitAll(repository, [{ author: "ab <ab@old.example>" }, { author: ADA }]);
  await home.ok(["import", "git", repository.path]);
  expect(await queue(home)).toMatchObject([
    {
      peer: { name: "ab" },
      other: { name: "Ada Byron" },
      detail: expect.stringContaining(".mailmap"),
    },
  ]);
  const { head } = await home.receipt(["status"]);
  expect((await home.receipt(["import", "git", repository.path])).head).toEqual(head);
});
