// Reads the manual as its reader does: follows its links, and types its commands.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { root } from "../../scripts/lib/run.js";
import type { Home } from "./home.ts";

/** Every page, by its path from the root. */
export function pages() {
  const names = readdirSync(join(root, "docs"), { recursive: true }) as string[];
  const docs = names.filter((name) => name.endsWith(".md")).map((name) => join("docs", name));
  return ["README.md", "CHANGELOG.md", ...docs];
}

export const read = (page: string) => readFileSync(join(root, page), "utf8");

/** A page without its code blocks, where `#` and brackets mean other things. */
const prose = (page: string) => read(page).replaceAll(/^```[^]*?^```/gm, "");

/** The page's links within the repository. `path` is empty in a link to the page itself. */
export function links(page: string) {
  const found = prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g);
  return [...found].map(([, path, anchor]) => ({ path, anchor }));
}

/** The anchors that GitHub gives to the page's headings. */
export function anchors(page: string) {
  return [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => {
    const words = heading.toLowerCase().replaceAll(/[^\p{L}\p{N} _-]/gu, "");
    return words.replaceAll(" ", "-");
  });
}

/** One shell of a reader, which keeps what it exports from one block of commands to the next. */
export class Terminal {
  private readonly home: Home;
  private readonly cwd: string;
  private readonly variables: string;

  constructor(home: Home, cwd = home.root) {
    this.home = home;
    this.cwd = cwd;
    this.variables = home.file(`variables-${crypto.randomUUID()}.sh`, "");
  }

  /** Starts commands, and leaves them running. */
  start(commands: string) {
    const script = `exec 2>&1; source "$0"\n${commands}\nexport -p > "$0"`;
    const args = ["-eo", "pipefail", "-c", script, this.variables];
    return this.home.start("bash", args, { cwd: this.cwd, stdio: ["ignore", "pipe", "pipe"] });
  }

  /** Runs commands that must all succeed, and returns what they printed. */
  async type(commands: string) {
    const shell = this.start(commands);
    const [output, [status]] = await Promise.all([text(shell.stdout!), once(shell, "close")]);
    if (status !== 0) throw new Error(`${commands}exited with ${status}\n${output}`);
    return output;
  }
}

/** A page of `docs/guides`. Each `sh` block is a step, and a `text` block after it shows its output. */
export class Guide {
  /** What the reader writes in place of a placeholder, such as `ROUND`. */
  readonly blanks: Record<string, string> = {};
  readonly stepsLeft: { commands: string; shown: string[] }[];

  constructor(name: string) {
    const page = read(`docs/guides/${name}.md`);
    const blocks = page.matchAll(/^```sh\n([^]*?)^```\n(?:\n```text\n([^]*?)\n```)?/gm);
    this.stepsLeft = [...blocks].map(([, commands, shown]) => ({
      commands,
      shown: shown?.split("\n") ?? [],
    }));
  }

  /** Takes the next step off the page, with its blanks filled in. */
  take() {
    const step = this.stepsLeft.shift()!;
    for (const [blank, value] of Object.entries(this.blanks)) {
      step.commands = step.commands.replaceAll(blank, value);
    }
    return step;
  }

  /** Types the next step, and checks that it prints each line that the page shows. */
  async step(terminal: Terminal) {
    const { commands, shown } = this.take();
    const output = await terminal.type(commands);
    for (const line of shown) expect(output).toMatch(patternOf(line));
    return output;
  }

  async finish(terminal: Terminal) {
    while (this.stepsLeft.length > 0) await this.step(terminal);
  }
}

/** "…" stands for any text. The width of a column, an event's number and an age may differ. */
function patternOf(line: string) {
  const literal = line.trim().replaceAll(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  const pattern = literal
    .replaceAll(/(?<=#|Round )\d+|\d+(?= events|[mh] ago)/g, "\\d+")
    .replaceAll(/ *… */g, ".*")
    .replaceAll(/ +/g, " +");
  return new RegExp(pattern);
}
