// Agents and a person use Git at random. A model that is told who did what must agree with Wakeline,
// which is told only what hooks say.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Coder, creditAfterImport } from "../support/coder.ts";
import { expect, type Home, type Repository, test } from "../support/index.ts";
import { project } from "../support/lanes.ts";

const SEEDS = Number(process.env.WAKELINE_TEST_HISTORIES ?? 3);
const STEPS = 50;

/** One deed. Each has a file of its own, so that nothing conflicts. */
interface Work {
  owner: string;
  subject: string;
  file: string;
  isDropped: boolean;
}

/** An agent, its work tree, and the unmerged commits there. A squash holds several works. */
interface Desk {
  coder: Coder;
  branch: string;
  tree: Repository;
  commits: Work[][];
  isInTurn: boolean;
}

class World {
  readonly log: string[] = [];
  private readonly works: Work[] = [];
  private readonly desks: Desk[] = [];
  private readonly home: Home;
  private readonly main: Repository;
  private state: number;
  private count = 0;

  constructor(home: Home, seed: number) {
    this.home = home;
    this.main = project(home);
    this.state = seed * 7919;
  }

  async run() {
    for (const name of ["heron", "tern", "wren"]) this.desks.push(await this.openDesk(name));
    const steps = [
      ...[this.commit, this.commit, this.commit, this.commitByScript, this.commitOnMain],
      ...[this.personCommits, this.amend, this.resetSoft, this.resetHard, this.rebase],
      ...[this.squash, this.merge, this.removeTree, this.endTurn, this.look],
    ];
    for (let done = 0; done < STEPS; done++) {
      const [step, desk] = [this.pick(steps), this.pick(this.desks)];
      this.log.push(`${step.name} ${desk.branch}`);
      await step.call(this, desk);
    }
    return [...this.desks.map(({ tree }) => tree), this.main];
  }

  expected() {
    const subjects: Record<string, string[]> = { Ada: ["Start"] };
    for (const { owner, subject, isDropped } of this.works) {
      (subjects[owner] ??= []).push(isDropped ? `${subject} (dropped)` : subject);
      subjects[owner].sort();
    }
    return subjects;
  }

  private async commit(desk: Desk) {
    const work = this.newWork(desk.coder.name);
    await this.shell(desk, this.commitOf(work));
    desk.commits.push([work]);
  }

  /** Nothing but the turn says whose it is. */
  private async commitByScript(desk: Desk) {
    const work = this.newWork(desk.coder.name);
    await this.shell(desk, `sh ${this.home.file("script.sh", this.commitOf(work))}`);
    desk.commits.push([work]);
  }

  private async commitOnMain(desk: Desk) {
    await this.shell(
      desk,
      `cd ${this.main.path} && ${this.commitOf(this.newWork(desk.coder.name))}`,
    );
  }

  private async personCommits(desk: Desk) {
    const work = this.newWork("Ada");
    const tree = desk.isInTurn ? this.main : desk.tree;
    tree.commit({ message: work.subject, files: { [work.file]: `${work.subject}\n` } });
    if (tree === desk.tree) desk.commits.push([work]);
  }

  /** The person amends while the agent waits, and the work stays its maker's. */
  private async amend(desk: Desk) {
    const work = this.lastWork(desk);
    if (!work || (desk.isInTurn && work.owner === "Ada")) return;
    work.subject = `Amended ${++this.count}`;
    writeFileSync(join(desk.tree.path, work.file), `${work.subject}\n`, { flag: "a" });
    if (desk.isInTurn) await this.shell(desk, `git commit -qa --amend -m '${work.subject}'`);
    else desk.tree.git("commit", "--all", "--amend", "--message", work.subject);
  }

  private async resetSoft(desk: Desk) {
    const work = this.lastWork(desk);
    if (!work || work.owner === "Ada") return;
    await this.shell(desk, "git reset -q --soft HEAD~");
    if (this.pick([true, false])) await this.look(desk);
    work.subject = `Redone ${++this.count}`;
    await this.shell(desk, this.commitOf(work));
  }

  private async resetHard(desk: Desk) {
    if (desk.commits.length === 0) return;
    await this.drop(desk, desk.commits.splice(-1));
    await this.shell(desk, "git reset -q --hard HEAD~");
  }

  private async rebase(desk: Desk) {
    if (desk.isInTurn) await this.shell(desk, "git rebase -q main");
    else desk.tree.git("rebase", "main");
  }

  private async squash(desk: Desk) {
    const parts = desk.commits.slice(-2);
    if (parts.length < 2 || parts.flat().some(({ owner }) => owner === "Ada")) return;
    await this.shell(desk, `git reset -q --soft HEAD~2 && git commit -qm 'Squash ${++this.count}'`);
    desk.commits.splice(-2, 2, parts.flat());
  }

  /** The person merges, and the agent goes on from there. */
  private async merge(desk: Desk) {
    if (desk.commits.length === 0) return;
    const isAllTheAgents = desk.commits.flat().every(({ owner }) => owner !== "Ada");
    if (isAllTheAgents && this.pick([true, false])) {
      this.main.git("merge", "--squash", desk.branch);
      this.main.commit({ message: `Merge ${++this.count}`, files: {} });
    } else {
      this.main.git("merge", "--no-edit", desk.branch);
    }
    desk.commits = [];
    await this.shell(desk, "git reset -q --hard main");
  }

  private async removeTree(desk: Desk) {
    if (this.pick([true, false])) await this.merge(desk);
    await this.drop(desk, desk.commits);
    await desk.coder.agent.end();
    await desk.coder.agent.exit();
    this.main.git("worktree", "remove", "--force", desk.tree.path);
    this.main.git("branch", "--delete", "--force", desk.branch);
    Object.assign(desk, await this.openDesk(desk.coder.name));
  }

  private async endTurn(desk: Desk) {
    if (desk.isInTurn) await desk.coder.agent.stop();
    desk.isInTurn = false;
  }

  private async look(desk: Desk) {
    await this.home.ok(["import", "git", this.pick([desk.tree, this.main]).path]);
  }

  /** A person's commit is a deed only once it has been imported. */
  private async drop(desk: Desk, commits: Work[][]) {
    const works = commits.flat();
    if (works.some(({ owner }) => owner === "Ada")) {
      await this.home.ok(["import", "git", desk.tree.path]);
    }
    for (const work of works) work.isDropped = true;
  }

  private async openDesk(name: string): Promise<Desk> {
    const branch = `${name}-${++this.count}`;
    const tree = this.main.worktree(branch);
    const coder = await Coder.start(this.home, name, tree.path);
    await coder.agent.boot();
    await coder.agent.prompt();
    return { coder, branch, tree, commits: [], isInTurn: true };
  }

  private async shell(desk: Desk, command: string) {
    if (!desk.isInTurn) await desk.coder.agent.prompt();
    desk.isInTurn = true;
    await desk.coder.shell(command);
  }

  private newWork(owner: string) {
    const number = ++this.count;
    const work = { owner, subject: `Work ${number}`, file: `${number}.txt`, isDropped: false };
    this.works.push(work);
    return work;
  }

  /** The last commit's work, unless that is a squash. */
  private lastWork(desk: Desk) {
    const works = desk.commits.at(-1);
    return works?.length === 1 ? works[0] : undefined;
  }

  private commitOf({ subject, file }: Work) {
    return `echo '${subject}' >> ${file} && git add ${file} && git commit -qm '${subject}'`;
  }

  /** By the minimal standard generator of Park and Miller. */
  private pick<T>(choices: T[]) {
    this.state = (this.state * 48271) % 2147483647;
    return choices[this.state % choices.length];
  }
}

const seeds = Array.from({ length: SEEDS }, (_, index) => index + 1);

test.for(seeds)("credit equals the model's in random history %i", async (seed, { home }) => {
  const world = new World(home, seed);
  const trees = await world.run();
  expect(await creditAfterImport(home, ...trees), world.log.join("\n")).toEqual(world.expected());
  expect((await home.ok(["credit", "list"])).suggestions).toEqual([]);
});
