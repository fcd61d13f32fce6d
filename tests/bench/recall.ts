// The recall part of `npm run bench`: how much of what a successor needs is in its self-view.
import { type Score, score, type Source } from "../support/recall/score.ts";

const SOURCES: Source[] = ["self-view", "transcript", "git"];

function row(label: string, facts: Score["facts"]) {
  const shares = SOURCES.map((source) => {
    const found = facts.filter(({ foundIn }) => foundIn.includes(source));
    return `${((100 * found.length) / facts.length).toFixed(1)}%`;
  });
  console.log(`| ${label} | ${facts.length} | ${shares.join(" | ")} |`);
}

export async function measure(histories = 200, firstSeed = 1000) {
  const scores: Score[] = [];
  for (let seed = firstSeed; seed < firstSeed + histories; seed++) {
    const scored = await score(seed);
    scores.push(scored);
    for (const { kind, text, foundIn } of scored.facts) {
      if (!foundIn.includes("self-view")) console.error(`seed ${seed} lacks the ${kind}: ${text}`);
    }
    for (const { kind, text } of scored.shownAsOpen) {
      console.error(`seed ${seed} shows a closed ${kind} as open: ${text}`);
    }
  }
  const facts = scores.flatMap((scored) => scored.facts);
  console.log("| Fact | Needed | Self-view | End of the transcript | `git status` and `git log` |");
  console.log("|---|---|---|---|---|");
  for (const kind of new Set(facts.map((fact) => fact.kind).sort())) {
    row(
      kind,
      facts.filter((fact) => fact.kind === kind),
    );
  }
  row("**All**", facts);
  const sizes = scores.map(({ view }) => Buffer.byteLength(view)).sort((a, b) => a - b);
  const closed = scores.reduce((sum, scored) => sum + scored.closed, 0);
  const wrong = scores.flatMap((scored) => scored.shownAsOpen).length;
  console.log(`\n${wrong} of ${closed} closed items were shown as open.`);
  const mistaken = scores.flatMap((scored) => scored.mistaken).length;
  console.log(`In ${mistaken} histories another prompt was taken for the task in hand.`);
  console.log(
    `The median view has ${sizes[sizes.length >> 1]} bytes, and the largest ${sizes.at(-1)}.`,
  );
}
