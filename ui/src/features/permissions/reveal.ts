// What the operator approves must be what the operator sees.

/** A stretch of plain text, or the stand-in for something that would not show. */
export interface Piece {
  text: string;
  hidden: boolean;
}

/** Controls, marks that reorder or take no room, spaces that only look like one, and blank glyphs. */
const UNSEEN = /(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;
const HIDDEN = new RegExp(`(${UNSEEN.source}|[ \\n]+)`, "u");
/** More blank space than this could push the rest of a command out of sight. */
const MOST_BREAKS = 3;
const MOST_SPACES = 40;

function count(amount: number, noun: string) {
  return amount === 0 ? [] : [`${amount} ${noun}${amount === 1 ? "" : "s"}`];
}

function standIn(part: string) {
  if (part === "\t") return "tab";
  if (UNSEEN.test(part)) {
    return `U+${part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  }
  const breaks = part.split("\n").length - 1;
  if (breaks <= MOST_BREAKS && part.length - breaks <= MOST_SPACES) return undefined;
  return [...count(breaks, "line break"), ...count(part.length - breaks, "space")].join(", ");
}

export function reveal(text: string) {
  const pieces: Piece[] = [];
  // With a group, `split` puts each match at an odd place.
  for (const [index, part] of text.split(HIDDEN).entries()) {
    const name = index % 2 === 1 ? standIn(part) : undefined;
    const last = pieces.at(-1);
    if (name) pieces.push({ text: name, hidden: true });
    else if (last && !last.hidden) last.text += part;
    else if (part) pieces.push({ text: part, hidden: false });
  }
  return pieces;
}

/** Every field of a tool's input as text, with its command first. */
export function fields(input: unknown): [name: string, value: string][] {
  const isRecord = typeof input === "object" && input !== null && !Array.isArray(input);
  const entries: [string, unknown][] = isRecord ? Object.entries(input) : [["input", input]];
  entries.sort(([a], [b]) => Number(b === "command") - Number(a === "command"));
  return entries.map(([name, value]) => [
    name,
    typeof value === "string" ? value : JSON.stringify(value, null, 2),
  ]);
}
