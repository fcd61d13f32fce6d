import type { Data } from "$lib/api";
import { count, number } from "$lib/format";
import { cost, tokens, type Figures } from "../usage/usage";

export type Digest = Data<"digest">;

/** "about $4.10". */
export function spending(figures: Figures) {
  return typeof figures.cost === "number" ? `about ${cost(figures)}` : "no price known";
}

/** A few words for each total that is not zero. */
export function headlines({ commits, landed, ready, crashes, spent }: Digest["totals"]) {
  const parts = [];
  if (commits > 0) parts.push(count(commits, "commit"));
  if (landed > 0) parts.push(`${number(landed)} landed`);
  if (ready > 0) parts.push(`${count(ready, "branch", "branches")} ready to merge`);
  if (crashes > 0) parts.push(count(crashes, "crash", "crashes"));
  if (tokens(spent) > 0 && typeof spent.cost === "number") parts.push(spending(spent));
  return parts;
}
