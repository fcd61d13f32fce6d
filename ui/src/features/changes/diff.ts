// Turns the text of a unified diff into numbered lines.

export interface DiffLine {
  kind: "added" | "removed" | "same" | "note";
  /** With its sign, so that colour is not all that tells the kinds apart. */
  text: string;
  /** In the file as it was if the line is removed, and else in the file as it is. */
  number?: number;
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;

/** Git's words for an ordinary file. Any other mode is worth seeing as it is. */
const PLAINLY = new Map([
  ["new file", "New file"],
  ["new file mode 100644", "New file"],
  ["deleted file mode 100644", "Deleted"],
]);

export function linesOf(diff: string) {
  const lines: DiffLine[] = [];
  let before = 0;
  let after = 0;
  for (const text of diff ? diff.split("\n") : []) {
    const hunk = HUNK.exec(text);
    if (hunk) {
      before = Number(hunk[1]);
      after = Number(hunk[2]);
    }
    if (text.startsWith("+")) {
      lines.push({ kind: "added", text, number: after++ });
    } else if (text.startsWith("-")) {
      lines.push({ kind: "removed", text, number: before++ });
    } else if (text.startsWith(" ")) {
      before += 1;
      lines.push({ kind: "same", text, number: after++ });
    } else if (!hunk || (before > 0 && after > 0)) {
      // The one hunk of a new or deleted file needs no heading.
      lines.push({ kind: "note", text: PLAINLY.get(text) ?? text });
    }
  }
  return lines;
}
