/** How many `--series-N` and `--family-N` tokens there are. */
export const SERIES = 8;
const FAMILIES = 5;

export function seriesColour(index: number) {
  return index < SERIES ? `var(--series-${index})` : "var(--series-rest)";
}

/** Follows the id, so a peer keeps its colour through every rename. */
export function peerColour(id: string) {
  return seriesColour(hash(id) % SERIES);
}

export function familyColour(family: string | null | undefined) {
  return family ? `var(--family-${hash(family) % FAMILIES})` : "var(--line-strong)";
}

function hash(text: string) {
  return [...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) >>> 0, 0);
}
