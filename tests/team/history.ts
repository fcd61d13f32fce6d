// Histories for the tests of the team, written in one run of Git.
import { execFileSync } from "node:child_process";
import type { Home, Repository } from "../support/index.ts";

export const ADA = "Ada Byron <ada@example.com>";

export interface Change {
  author: string;
  /** The default is the author. */
  committer?: string;
  /** Days after Monday, 5 January 2026. */
  day?: number;
  trailers?: string[];
  /** The default is a file that no other commit changes. */
  files?: string[];
}

export const onDay = (day: number) => new Date(Date.UTC(2026, 0, 5 + day)).toISOString();

export const coAuthor = (signature: string) => `Co-authored-by: ${signature}`;

/** Adds commits to `main`, a minute apart from 10:00 on. The same changes always get the same ids. */
export function commitAll(repository: Repository, changes: Change[]) {
  const before = Number(repository.git("rev-list", "--all", "--count"));
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const input = changes.map(
    ({ author, committer = author, day = 0, trailers = [], files }, index) => {
      const number = before + index;
      const when = `${Date.parse(onDay(day)) / 1000 + 36_000 + number * 60} +0000`;
      return [
        `commit refs/heads/main\nauthor ${author} ${when}\ncommitter ${committer} ${when}\n`,
        data([`Change ${number}`, "", ...trailers].join("\n")),
        index === 0 && before > 0 ? "from refs/heads/main^0\n" : "",
        ...(files ?? [`own-${number}/file`]).map(
          (path) => `M 644 inline ${path}\n${data(`${number}`)}`,
        ),
      ].join("");
    },
  );
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repository.path, input: input.join("") });
}

/** A new repository with these commits, imported. */
export async function importHistory(home: Home, changes: Change[]) {
  const repository = home.repository();
  commitAll(repository, changes);
  return { repository, imported: await home.ok(["import", "git", repository.path]) };
}

/** One commit in each of `weeks` weeks. */
export function weekly(author: string, weeks: number, more: Partial<Change> = {}): Change[] {
  return Array.from({ length: weeks }, (_, week) => ({ author, day: week * 7, ...more }));
}

/** A project with a steady core, many passers-by whose agents bear the same name, and a busy bot. */
export const CROWD: Change[] = [
  ...weekly(ADA, 9, { files: ["core/queue.rs"] }),
  ...weekly("mayor <ada@example.com>", 8, { files: ["core/queue.rs"] }),
  ...weekly("crew/max <ada@example.com>", 7),
  ...weekly("max <ada@example.com>", 3, { trailers: ["Executed-By: crew/max"] }),
  ...weekly("Bo Diddley <bo@example.com>", 2),
  ...weekly("mayor <bo@example.com>", 4, { trailers: [coAuthor("Bo Diddley <bo@example.com>")] }),
  ...Array.from({ length: 16 }, (_, index) => ({
    author: "Sprint <s@example.com>",
    day: index % 3,
  })),
  ...Array.from({ length: 40 }, (_, day) => ({ author: `mayor <visitor${day}@example.com>`, day })),
  ...weekly("dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>", 12),
];

/** What `fixtures/first-marks` was imported from, when none of these tools was known. */
export const TOOL_HISTORY: Change[] = [
  { author: ADA, trailers: [coAuthor("Warp <agent@warp.dev>")] },
  {
    author: "Bo <bo@example.com>",
    trailers: ["Assisted-by: GLM-4.7 via Crush <crush@charm.land>"],
  },
  { author: "Cursor Agent <cursoragent@cursor.com>", trailers: [coAuthor("Cy <cy@example.com>")] },
  { author: "Claude <noreply@anthropic.com>", committer: "Di <di@example.com>" },
  { author: "Junie <junie@jetbrains.com>" },
  { author: "Ed <ed@example.com>", trailers: [coAuthor("opencode <noreply@opencode.ai>")] },
];
