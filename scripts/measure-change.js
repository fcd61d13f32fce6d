// Measures moves and the capture probe on real histories. docs/change.md has the method and the figures.
//
//   node scripts/measure-change.js REPO...
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { seeded, shuffled } from "./lib/random.js";
import { root } from "./lib/run.js";

/** A peer takes part with this many deeds, and its latest are used. */
const FEWEST_DEEDS = 20;
const MOST_DEEDS = 600;
const ROUNDS = 3;
/** The probe reads stretches of one peer's work: a baseline, and then what follows the exposure. */
const BASELINE = 80;
const EXPOSED = { least: 60, most: 200 };
const PULLS = [0, 0.4, 0.6, 0.8];
const PAGE = 500;

const scratch = mkdtempSync(join(tmpdir(), "wakeline-measure-"));
const random = seeded(2026);
let homes = 0;

/** Gives a function that runs a command in a new, empty home. */
function newHome() {
  const env = { PATH: process.env.PATH, HOME: scratch, WAKELINE_HOME: join(scratch, `${homes++}`) };
  return (args, input) => {
    const options = { env, input, cwd: scratch, encoding: "utf8", maxBuffer: 2 ** 28 };
    const receipt = execFileSync(join(root, "target/debug/wakeline"), ["--json", ...args], options);
    return JSON.parse(receipt).data;
  };
}

/** For each peer with enough work, its deeds that have directions, oldest first. */
function histories(repository) {
  const wakeline = newHome();
  wakeline(["import", "git", resolve(repository)]);
  const found = [];
  for (const peer of wakeline(["roster", "--all"]).peers) {
    if (peer.deeds < FEWEST_DEEDS) continue;
    const deeds = [];
    for (let offset = 0; offset < peer.deeds; offset += PAGE) {
      const page = ["--limit", `${PAGE}`, "--offset", `${offset}`];
      deeds.push(...wakeline(["deeds", peer.id, ...page]).deeds);
    }
    const directed = deeds.filter((deed) => deed.directions.length > 0).reverse();
    if (directed.length >= FEWEST_DEEDS) found.push(directed);
  }
  return found;
}

function enter(wakeline, peer, deeds) {
  const line = ({ seq, at, directions }) =>
    JSON.stringify({ peer, at, directions, text: `${seq}` });
  wakeline(["import", "jsonl", "-"], deeds.map(line).join("\n"));
}

/** The same dates, with the directions dealt out anew. */
function shuffledInTime(deeds) {
  const others = shuffled(deeds, random);
  return deeds.map((deed, index) => ({ ...deed, directions: others[index].directions }));
}

/** In the last third, each deed goes to a new lane with this chance. */
function withNewLane(deeds, chance) {
  const isTurned = (index) => index >= (deeds.length * 2) / 3 && random() < chance;
  return deeds.map((deed, index) =>
    isTurned(index) ? { ...deed, directions: ["planted"] } : deed,
  );
}

function report(what, outcomes) {
  const count = outcomes.filter(Boolean).length;
  const percent = outcomes.length ? `${((100 * count) / outcomes.length).toFixed(1)}%` : "unknown";
  console.log(`  ${what}: ${count} of ${outcomes.length}, ${percent}`);
}

function measureMoves(all) {
  const hasMoved = (moves) => moves.length > 0;
  const isFound = (moves) => moves.some((move) => move.toward === "planted");
  for (const [what, rounds, change, holds] of [
    ["moved, as it happened", 1, (deeds) => deeds, hasMoved],
    ["moved, shuffled", ROUNDS, shuffledInTime, hasMoved],
    ["planted change found", 1, (deeds) => withNewLane(deeds, 1), isFound],
    ["planted in 7 deeds of 10, found", 1, (deeds) => withNewLane(deeds, 0.7), isFound],
  ]) {
    const wakeline = newHome();
    const outcomes = [];
    for (let round = 0; round < rounds; round++) {
      for (const deeds of all) {
        const peer = `peer-${outcomes.length}`;
        enter(wakeline, peer, change(deeds.slice(-MOST_DEEDS)));
        outcomes.push(holds(wakeline(["drift", peer]).moves));
      }
    }
    report(what, outcomes);
  }
}

/** After its first self-view, each deed goes to one of the lanes shown there with the chance `pull`. */
function reading(wakeline, peer, deeds, pull) {
  enter(wakeline, peer, deeds.slice(0, BASELINE));
  const { token } = wakeline(["wake", peer]);
  const { text } = wakeline(["self", "--token", token]);
  const lanes = /mostly in (.*)/.exec(text)[1].match(/(?<=“)[^”]+/g);
  const at = new Date(Date.now() + 1);
  const later = deeds.slice(BASELINE).map((deed) => {
    const shown = [lanes[Math.floor(random() * lanes.length)]];
    return { ...deed, at, directions: random() < pull ? shown : deed.directions };
  });
  enter(wakeline, peer, later);
  return wakeline(["probe", "run", peer]).lastRun.result.reading;
}

function measureProbe(all) {
  const length = BASELINE + EXPOSED.most;
  const stretches = [];
  for (const deeds of all) {
    for (let start = 0; start + BASELINE + EXPOSED.least <= deeds.length; start += length) {
      stretches.push(deeds.slice(start, start + length));
    }
  }
  for (const pull of PULLS) {
    const wakeline = newHome();
    const readings = stretches.map((deeds, index) =>
      reading(wakeline, `peer-${index}`, deeds, pull),
    );
    const signals = readings.map((one) => one === "signal");
    report(`probe signals, with a pull of ${pull}`, signals);
    const saturated = readings.map((one) => one === "no-room");
    if (pull === 0) report("baselines with no room for a pull", saturated);
  }
}

const repositories = process.argv.slice(2);
try {
  if (repositories.length === 0) throw new Error("Name one Git repository or more.");
  for (const repository of repositories) {
    const all = histories(repository);
    console.log(`${repository}: ${all.length} peers with ${FEWEST_DEEDS} deeds or more`);
    measureMoves(all);
    measureProbe(all);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
