// What the tests read of Wakeline: the cards on the roster, and the self-view in a model's request.
import { expect, vi } from "vitest";
import type { Box } from "./box.ts";

interface Card {
  name: string;
  engine: string | null;
  deeds: number;
  state: string;
  activity: string | null;
  task: string | null;
  lastSaid: string | null;
  doing: object | null;
  waiting: object | null;
  activityClaim: { sourceAuthority: string } | null;
  wake: { fence: number; harness: string | null } | null;
}

/** A card whose turn is over, with nothing asked. */
export const FINISHED = { waiting: { reason: "finished" } };

/** The words that open every self-view. */
const SELF_VIEW = "A record of this peer";

/** Well under the minute after which Claude Code and Codex send a late hook, which must not count. */
const PATIENCE = { timeout: 15_000, interval: 200 };

/** Every self-view in the JSON text of a request, or "" if it has none. */
export function selfViews(request: string) {
  const views: string[] = [];
  JSON.parse(request, (_, value: unknown) => {
    if (typeof value === "string" && value.includes(SELF_VIEW)) {
      views.push(value.slice(value.indexOf(SELF_VIEW)));
    }
    return value;
  });
  return views.join("\n");
}

/** The cards of the peers that have run, by name. That leaves out the person who began the shop. */
async function cards(box: Box) {
  const { peers } = await box.wakeline<{ peers: Card[] }>("roster");
  const ran = peers.filter((card) => card.wake);
  return ran.map(essentials).sort((a, b) => a.name.localeCompare(b.name));
}

/** Drops the other fields, which would bury the difference when a test fails. */
function essentials(card: Card): Card {
  const { name, state, activity, activityClaim, engine, deeds, wake } = card;
  const { task, lastSaid, doing, waiting } = card;
  return {
    name,
    state,
    activity,
    task,
    lastSaid,
    doing,
    waiting,
    activityClaim: activityClaim && { sourceAuthority: activityClaim.sourceAuthority },
    engine,
    deeds,
    wake: wake && { fence: wake.fence, harness: wake.harness },
  };
}

/** Waits until there is one card for each of `wanted`, and it matches. If not, the test fails but goes on. */
export async function expectCards(box: Box, when: string, wanted: object[]) {
  let seen: Card[] = [];
  try {
    await vi.waitFor(async () => {
      seen = await cards(box);
      expect(seen).toMatchObject(wanted);
    }, PATIENCE);
  } catch {
    expect.soft(seen, when).toMatchObject(wanted);
  }
  return seen;
}

/** Like `expectCards`, where "shop" must be the only peer. */
export async function expectCard(box: Box, when: string, wanted: object) {
  const [card] = await expectCards(box, when, [{ name: "shop", ...wanted }]);
  return card;
}
