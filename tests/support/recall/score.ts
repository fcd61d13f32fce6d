// Plays a history, and looks for its facts in the self-view and in two things that need no Wakeline.
import { Home } from "../home.ts";
import { type Fact, History } from "./history.ts";

/** 1,500 tokens at four bytes each, which the self-view never exceeds either. */
export const BUDGET_BYTES = 6000;

/** The lines of a self-view that say that something is open, by their heading. */
const OPEN_LINES = {
  "The task in hand": /^- (Asked|Its question|No answer)/,
  "Left of its plan": /^- /,
  Failing: /^- /,
  "Left open": /^- /,
};

export type Source = "self-view" | "transcript" | "git";

export interface Score {
  view: string;
  /** Each needed fact, with the sources that hold it. */
  facts: (Fact & { foundIn: Source[] })[];
  closed: number;
  shownAsOpen: Fact[];
  /** The open task, if the view took another prompt for it. It may still be among the earlier tasks. */
  mistaken: Fact[];
}

/** Quoting changes line breaks and quotation marks, so only the words are compared. */
const words = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, " ").trim();
const holds = (text: string, fact: Fact) => words(text).includes(words(fact.text));

function openLines(view: string) {
  const lines = [];
  for (const section of view.split("\n## ")) {
    const [heading, ...items] = section.split("\n");
    const isOpen = OPEN_LINES[heading as keyof typeof OPEN_LINES];
    if (isOpen) lines.push(...items.filter((item) => isOpen.test(item)));
  }
  return lines.join("\n");
}

export async function score(seed: number): Promise<Score> {
  const home = new Home();
  try {
    const history = new History(home, seed);
    const view = await history.play();
    const git = (...args: string[]) => history.tree.git(...args);
    const texts: Record<Source, string> = {
      "self-view": view,
      transcript: history.player.transcript.slice(-BUDGET_BYTES),
      git: `${git("status", "-uall")}\n${git("log", "--stat")}`.slice(0, BUDGET_BYTES),
    };
    const sources = Object.keys(texts) as Source[];
    const closed = [...new Map(history.closed.map((fact) => [fact.text, fact])).values()];
    return {
      view,
      facts: history.needed.map((fact) => ({
        ...fact,
        foundIn: sources.filter((source) => holds(texts[source], fact)),
      })),
      closed: closed.length,
      shownAsOpen: closed.filter((fact) => holds(openLines(view), fact)),
      mistaken: history.needed.filter(
        (fact) => fact.kind === "task" && !holds(openLines(view), fact),
      ),
    };
  } finally {
    await home.dispose();
  }
}
