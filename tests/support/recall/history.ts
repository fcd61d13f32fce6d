// One seeded history of a peer: a few tasks, of which the last may be cut short. It keeps its own
// account of what a successor needs to know, and of what is over.
import { importDeeds } from "../deeds.ts";
import type { Home } from "../home.ts";
import type { Repository } from "../repository.ts";
import { until } from "../until.ts";
import * as phrases from "./phrases.ts";
import { DIALECTS, Player } from "./player.ts";

export interface Fact {
  kind: string;
  text: string;
}

const ENDINGS = [
  ...["crash", "crash", "compaction", "question", "question in a turn"],
  ...["permission", "error", "finished"],
] as const;

const CONFIG = `keep_text = true
[checks.tests]
command = "! cat failures.txt"
automatic = true
`;

/** The generator known as mulberry32, which gives a number from 0 up to 1. */
function seeded(seed: number) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export class History {
  /** What the next context needs, to carry on. */
  needed: Fact[] = [];
  /** What is finished, answered, mended or given up. */
  readonly closed: Fact[] = [];
  readonly player: Player;
  readonly tree: Repository;
  private readonly home: Home;
  private readonly random: () => number;
  private readonly ending: (typeof ENDINGS)[number];
  private readonly parts = [...phrases.PARTS];
  private part = "";
  /** How many steps of the plan are done, if the agent keeps one. */
  private stepsDone?: number;

  constructor(home: Home, seed: number) {
    this.home = home;
    this.random = seeded(seed);
    this.ending = ENDINGS[seed % ENDINGS.length];
    home.file("home/config.toml", CONFIG);
    this.tree = home.repository("shop");
    this.tree.commit({ message: "Begin the shop" });
    this.player = new Player(home, this.tree.path, DIALECTS[seed % DIALECTS.length]);
  }

  /** Plays it, and returns the self-view that the next context gets. */
  async play() {
    await this.player.start();
    if (this.chance(0.5)) await this.addOldWork();
    let opening = "";
    for (let earlier = this.upTo(3); earlier > 0; earlier--)
      opening = await this.earlierTask(opening);
    await this.begin(opening);
    await this.converse();
    return this.end();
  }

  /** Returns the words with which the operator turns from it to the next. */
  private async earlierTask(opening: string) {
    await this.begin(opening);
    const isGivenUp = this.chance(0.25);
    if (isGivenUp) await this.player.answer(this.padded(this.say(phrases.REMARKS)));
    else await this.finish();
    this.close("task", "step");
    this.needed = this.needed.filter(({ kind }) => ["commitment", "note"].includes(kind));
    if (this.chance(0.4)) {
      await this.player.quit();
      await this.player.start();
    }
    return isGivenUp ? this.pick(phrases.CHANGES_OF_MIND) : "";
  }

  private async begin(opening: string) {
    [this.part] = this.parts.splice(this.upTo(this.parts.length), 1);
    let prompt = opening + this.need("task", this.say(phrases.TASKS));
    if (this.chance(0.2)) {
      prompt += `\n${this.output()}\n${this.need("constraint", this.say(phrases.LAST_SENTENCES))}`;
    }
    await this.player.prompt(prompt);
    // Most agents have no to-do tool.
    this.stepsDone = this.chance(0.4) ? 0 : undefined;
    await this.work();
    if (this.chance(0.2)) await this.promise();
  }

  /** A few more turns on the same task. */
  private async converse() {
    for (let turns = this.upTo(4); turns > 0; turns--) {
      if (this.chance(0.4)) {
        const { asked, answer } = this.pick(phrases.QUESTIONS.slice(1));
        await this.player.answer(`${this.padded("")} ${this.about(asked)}`);
        this.closed.push({ kind: "question", text: this.about(asked) });
        await this.player.prompt(this.need("decision", this.about(answer)));
      } else {
        await this.player.answer(this.padded("That part is in."));
        await this.player.prompt(this.followUp());
      }
      await this.work();
      if (this.chance(0.15)) await this.player.compact();
    }
    if (this.chance(0.25)) await this.breakTests();
    if (this.chance(0.25)) {
      const ending = this.need("note", this.about(phrases.NOTE_END));
      await this.player.record(`${phrases.PADDING.join(" ")} ${ending}`, "note");
    }
  }

  private followUp() {
    if (this.chance(0.6)) return this.need("constraint", this.say(phrases.CONSTRAINTS));
    if (this.chance(0.7)) return this.pick(phrases.NUDGES);
    return "<task-notification><summary>Agent finished reading the docs</summary></task-notification>";
  }

  private async end() {
    const { player } = this;
    if (this.ending === "finished") {
      this.need("last words", await this.finish());
      this.close("task", "step");
      this.drop("constraint", "decision", "stopping point");
      await player.quit();
      return player.start();
    }
    const remark = this.need("last words", this.say(phrases.REMARKS));
    const question = this.about(phrases.QUESTIONS[0].asked);
    if (this.ending === "question") {
      await player.answer(`${this.padded(remark)} ${this.need("question", question)}`);
    } else {
      player.remark(remark);
      await this.work();
    }
    if (this.ending === "compaction") return player.compact();
    if (this.ending === "question in a turn")
      await player.askQuestion(this.need("question", question));
    if (this.ending === "error") await player.fail(this.need("error", this.pick(phrases.ERRORS)));
    if (this.ending === "permission") {
      await player.askPermission(this.need("request", `rm -rf data/${this.slug()}`));
    }
    await player.crash();
    return player.start();
  }

  /** Runs a command or two, edits a file, and moves the plan on. */
  private async work() {
    for (let commands = this.upTo(3); commands > 0; commands--) {
      await this.player.run(`rg -n ${this.pick(["load", "save", "parse"])} src`, this.output());
    }
    const file = `src/${this.slug()}/${this.pick(["model", "api", "store", "view"])}.js`;
    this.tree.write({ [file]: this.output() });
    await this.player.edit(file, this.output());
    this.drop("stopping point");
    this.need("stopping point", file);
    if (this.stepsDone !== undefined) await this.plan(Math.min(this.stepsDone + 1, 5));
  }

  private async plan(done: number) {
    this.stepsDone = done;
    this.drop("step");
    const steps: Record<string, string> = {};
    for (const [index, phrase] of phrases.STEPS.entries()) {
      const text = this.about(phrase);
      if (index < done) this.closed.push({ kind: "step", text });
      else this.need("step", text);
      steps[text] = index < done ? "completed" : index === done ? "in_progress" : "pending";
    }
    await this.player.plan(steps);
  }

  /** Returns the first of its last words. */
  private async finish() {
    const wasFailing = this.needed.some(({ kind }) => kind === "failing check");
    if (wasFailing) this.tree.write({ "failures.txt": null });
    if (this.stepsDone !== undefined) await this.plan(phrases.STEPS.length);
    this.tree.commit({ message: `Finish the ${this.part}`, files: {} });
    await this.player.run(`git commit -am 'Finish the ${this.part}'`, "1 file changed");
    const verdict = `The ${this.part} is done and committed.`;
    const offer = this.chance(0.2) ? " Is there anything else?" : "";
    await this.player.answer(this.padded(verdict) + offer);
    if (wasFailing) await this.untilTests("Tests pass");
    this.close("failing check");
    return verdict;
  }

  private async breakTests() {
    const failure = this.need("failing check", `FAILED ${this.slug()} keeps its totals`);
    this.tree.write({ "failures.txt": `${failure}\n` });
    await this.player.run("npm test", `${this.output()}\n${failure}`);
    await this.player.answer("One test fails.");
    await this.untilTests("Tests fail");
    await this.player.prompt("fix it");
  }

  /** The check runs after the turn, in a process of its own. */
  private untilTests(result: string) {
    return until(result, async () => {
      const { claims } = await this.home.ok(["peer", "show", "shop"]);
      return claims.some(({ text }: Fact) => text === result);
    });
  }

  private async promise() {
    const text = this.about(phrases.PROMISE);
    const seq = await this.player.record(text, "commitment");
    if (this.chance(0.5)) return void this.need("commitment", text);
    await this.player.retire(seq);
    this.closed.push({ kind: "commitment", text });
  }

  private addOldWork() {
    const deeds = Array.from({ length: 80 }, (_, number) => ({
      peer: "shop",
      at: new Date(Date.UTC(2026, 2, 1 + number)).toISOString(),
      text: `Tidy module ${number} and bring its comments up to date`,
    }));
    return importDeeds(this.home, deeds);
  }

  private need(kind: string, text: string) {
    if (!this.needed.some((fact) => fact.text === text)) this.needed.push({ kind, text });
    return text;
  }

  private drop(...kinds: string[]) {
    this.needed = this.needed.filter(({ kind }) => !kinds.includes(kind));
  }

  private close(...kinds: string[]) {
    this.closed.push(...this.needed.filter(({ kind }) => kinds.includes(kind)));
    this.drop(...kinds);
  }

  /** From 3 to 42 lines, as a tool prints them. */
  private output() {
    const line = (_: unknown, number: number) =>
      `src/lib/util.js:${number * 7 + 3}:  const rows = await store.load(key, options);`;
    return Array.from({ length: 3 + this.upTo(40) }, line).join("\n");
  }

  private padded = (text: string) => [text, ...phrases.PADDING.slice(this.upTo(5))].join(" ");
  private slug = () => this.part.replace(" ", "_");
  private about = (phrase: string) => phrase.replaceAll("@", this.part);
  private say = (choices: string[]) => this.about(this.pick(choices));
  private pick = <T>(choices: readonly T[]) => choices[this.upTo(choices.length)];
  private upTo = (count: number) => Math.floor(this.random() * count);
  private chance = (odds: number) => this.random() < odds;
}
